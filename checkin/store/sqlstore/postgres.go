package sqlstore

import (
	"context"
	"database/sql"
	_ "embed"
	"time"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/internal/contract"
)

//go:embed postgres.sql
var postgresSchema string

// postgres does each job in one call of a stored function.
type postgres struct {
	db *sql.DB
	// strict says that the connections default to an isolation level above read committed.
	strict bool
}

func readCommitted() sql.TxOptions { return sql.TxOptions{Isolation: sql.LevelReadCommitted} }

func openPostgres(ctx context.Context, db *sql.DB) (*Store, error) {
	const (
		lock   = "SELECT pg_advisory_xact_lock(1667787626, 0)"
		exists = "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'checkins_meta' AND schemaname = current_schema())"
		strict = "SELECT current_setting('default_transaction_isolation') <> 'read committed'"
	)
	p := &postgres{db: db}
	err := inTx(ctx, db, readCommitted(), func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, lock); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, strict).Scan(&p.strict); err != nil {
			return err
		}
		return migrate(ctx, tx, exists, postgresSchema)
	})
	return &Store{dialect: p}, err
}

func (p *postgres) Read(ctx context.Context, owner string, ranges ...store.Range) ([]store.Record, error) {
	n := len(ranges)
	lows, highs, limits, reversed := make([][]byte, n), make([][]byte, n), make([]int64, n), make([]bool, n)
	for i, r := range ranges {
		lows[i], highs[i], limits[i], reversed[i] = []byte(r.From), []byte(r.To), rowLimit(r), r.Reverse
	}
	return collect(scanRecord)(p.db.QueryContext(ctx,
		"SELECT * FROM checkins_read($1, $2, $3, $4, $5)", []byte(owner), lows, highs, limits, reversed))
}

func (p *postgres) Commit(ctx context.Context, owner string, writes []store.Write) (store.Version, error) {
	n := len(writes)
	ops, keys, conditions := make([]int32, n), make([][]byte, n), make([]int64, n)
	values, dues := make([][]byte, n), make([]*int64, n)
	for i, w := range writes {
		ops[i], keys[i], conditions[i] = int32(w.Op), []byte(w.Key), int64(w.If)
		values[i], dues[i] = notNull(w.Value), dueMicros(w.Due)
	}
	var result int64
	call := func(queryRow func(context.Context, string, ...any) *sql.Row) error {
		return queryRow(ctx, "SELECT checkins_commit($1, $2, $3, $4, $5, $6)",
			[]byte(owner), ops, keys, conditions, values, dues).Scan(&result)
	}
	var err error
	if p.strict {
		err = inTx(ctx, p.db, readCommitted(), func(tx *sql.Tx) error { return call(tx.QueryRowContext) })
	} else {
		err = call(p.db.QueryRowContext)
	}
	switch {
	case err != nil:
		return 0, err
	case result < 0:
		return 0, contract.Conflict(writes[-result-1].Key)
	}
	return store.Version(result), nil
}

func (p *postgres) Due(ctx context.Context, until time.Time, after store.Due, limit int) ([]store.Due, error) {
	return collect(scanDue)(p.db.QueryContext(ctx, "SELECT * FROM checkins_due($1, $2, $3, $4, $5)",
		until.UnixMicro(), after.At.UnixMicro(), []byte(after.Owner), []byte(after.Key), limit))
}

func (p *postgres) Owners(ctx context.Context, after string, limit int) ([]string, error) {
	return collect(scanOwner)(p.db.QueryContext(ctx, "SELECT * FROM checkins_owners($1, $2)", []byte(after), limit))
}
