package main

import (
	"context"
	"path/filepath"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/filestore"
)

// backend is where state is kept, and what runs the work that falls due.
type backend struct {
	store store.Store
	// run blocks until its context ends.
	run   func(context.Context, *checkin.CheckIns) error
	close func()
}

func openBackend(ctx context.Context, cfg config) (backend, error) {
	if cfg.postgres != "" {
		return openPostgres(ctx, cfg.postgres)
	}
	file, err := filestore.Open(filepath.Join(cfg.data, "checkins.db"))
	return backend{
		store: file,
		run:   func(ctx context.Context, c *checkin.CheckIns) error { return c.Run(ctx) },
		close: func() { _ = file.Close() },
	}, err
}
