package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/examples/bench/instant"
)

const (
	clients = 16
	// fillers only fill a store, and the more there are, the more share each sync.
	fillers = 256
	// sameCost leaves room for the noise in timing a millisecond.
	sameCost = multiple(1.5)
)

func (r *rig) observations(ctx context.Context) error {
	r.heading("Observations on the file store, each durable when answered")
	if err := cmp.Or(r.observeInGo(ctx), r.observeOverHTTP(ctx)); err != nil {
		return err
	}
	small, large := r.size(1000), r.size(100_000)
	few, err := r.timePage(ctx, small)
	if err != nil {
		return err
	}
	many, err := r.timePage(ctx, large)
	if err != nil {
		return err
	}
	r.row(fmt.Sprintf("HTTP: a page among %d rows", small), just(few))
	r.row(fmt.Sprintf("HTTP: a page among %d rows", large), just(many))
	r.row("HTTP: a page among a hundred times the rows", atMost(multiple(many)/multiple(few), sameCost))
	return nil
}

// observeMany makes so many different observations from several clients at once.
func observeMany(ctx context.Context, count, clients int, observe func(source string, payload json.RawMessage) error) (eachSec, error) {
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	for client := range clients {
		group.Go(func() (err error) {
			for i := client; i < count && err == nil; i += clients {
				err = cmp.Or(ctx.Err(), observe("notes", fmt.Appendf(nil, `{"path": "notes/%d.md", "change": "A line was added."}`, i)))
			}
			return err
		})
	}
	err := group.Wait()
	return eachSec(float64(count) / time.Since(began).Seconds()), err
}

func fillWithObservations(ctx context.Context, data string, count, clients int) (eachSec, error) {
	l, err := openLocal(data)
	if err != nil {
		return 0, err
	}
	defer l.db.Close()
	return observeMany(ctx, count, clients, func(source string, payload json.RawMessage) error {
		_, err := l.me.Observe(ctx, checkin.Observation{Source: source, Payload: payload})
		return err
	})
}

func (r *rig) observeInGo(ctx context.Context) error {
	rate, err := fillWithObservations(ctx, r.newPath(), r.size(10_000), clients)
	if err == nil {
		r.row(fmt.Sprintf("Go: %d goroutines", clients), just(rate))
	}
	return err
}

// observeOverHTTP has an order on, so each observation is also queued for the judge.
func (r *rig) observeOverHTTP(ctx context.Context) error {
	s, err := r.watching(instant.Answer)
	if err != nil {
		return err
	}
	defer s.close()
	rate, err := observeMany(ctx, r.size(10_000), clients, func(source string, payload json.RawMessage) error {
		return s.Do(http.MethodPost, "/api/observations", fmt.Sprintf(`{"source": %q, "payload": %s}`, source, payload), nil)
	})
	if err == nil {
		r.row(fmt.Sprintf("HTTP: %d clients", clients), atLeast(rate, 2000))
	}
	return err
}

func (r *rig) timePage(ctx context.Context, rows int) (elapsed, error) {
	data := r.newPath()
	if _, err := fillWithObservations(ctx, data, rows, fillers); err != nil {
		return 0, err
	}
	s, err := r.serve(data, instant.Answer)
	if err != nil {
		return 0, err
	}
	defer s.close()
	return medianTime(func() error { return s.Do(http.MethodGet, "/api/observations?pending=true&limit=100", nil, nil) })
}
