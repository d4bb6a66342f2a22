package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/riverrun"
	"github.com/checkins/checkins/checkin/store/sqlstore"
)

// openPostgres gives a backend that any number of servers may share.
func openPostgres(ctx context.Context, url string) (backend, error) {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		// The cause would quote the URL, which may hold a password.
		return backend{}, errors.New("-postgres must be a URL such as postgres://user@host/database")
	}
	records, err := sqlstore.Open(ctx, stdlib.OpenDBFromPool(pool))
	if err != nil {
		pool.Close()
		return backend{}, fmt.Errorf("-postgres: %w", err)
	}
	run := func(ctx context.Context, c *checkin.CheckIns) error {
		var listening sync.WaitGroup
		defer listening.Wait()
		listening.Go(func() { c.For(owner).Listen(ctx) })
		runOnRiver(ctx, c, pool)
		return nil
	}
	return backend{store: records, run: run, close: pool.Close}, nil
}

// runOnRiver works until ctx ends, even if the database restarts just as River starts.
func runOnRiver(ctx context.Context, c *checkin.CheckIns, pool *pgxpool.Pool) {
	// Below warnings, River reports its counts every few seconds.
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	for ctx.Err() == nil {
		if err := riverrun.Run(ctx, c, pool, riverrun.Options{Logger: logger}); err != nil {
			slog.Error("automatic work cannot start", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}
