package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/sqlstore"
)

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
	return backend{
		store: records,
		run:   func(ctx context.Context, c *checkin.CheckIns) error { return c.Run(ctx) },
		close: pool.Close,
	}, nil
}
