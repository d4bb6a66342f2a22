package routine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/when"
	"github.com/checkins/checkins/judge/process"
)

// A run on request waits this long for the lease, which the job also takes for moments of bookkeeping.
const (
	leasePatience = 2 * time.Second
	leasePoll     = 100 * time.Millisecond
)

var (
	_ checkin.Job     = (*Routines)(nil)
	_ checkin.Reviser = (*Routines)(nil)
)

// Name implements [checkin.Job].
func (r *Routines) Name() string { return jobName }

// Revision implements [checkin.Reviser]. It changes with the options that decide when routines are due.
func (r *Routines) Revision() string {
	parts := []string{fmt.Sprint(r.opts.Work.Custom != nil)}
	for _, d := range r.fixed {
		parts = append(parts, fmt.Sprint(d.key, d.custom.Off, d.custom.Tier), d.custom.Cron)
	}
	return ids.Hash(parts...)
}

// Next implements [checkin.Job].
func (r *Routines) Next(ctx context.Context, w *checkin.Workspace) (next time.Time, err error) {
	v, err := r.For(w.Owner()).read(ctx)
	if err != nil || v.outOfStep() {
		return v.overdue(), err
	}
	for _, e := range v.entries {
		next = when.Earliest(next, e.dueAt(v))
	}
	return next, nil
}

// Run implements [checkin.Job]. It gives each routine that is due one turn, one after another.
func (r *Routines) Run(ctx context.Context, w *checkin.Workspace) error {
	o := r.For(w.Owner())
	v, err := o.current(ctx)
	if err != nil {
		return err
	}
	if err := w.Subscribe(ctx, v.queueIsKept()); err != nil {
		return err
	}
	var failures []error
	var pause time.Duration
	for _, e := range v.entries {
		if at := e.dueAt(v); at.IsZero() || at.After(v.now) {
			continue
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		t := &turn{Owner: o, key: e.key}
		if err := t.take(ctx); !errors.Is(err, checkin.ErrNotFound) { // It may be removed meanwhile.
			failures = append(failures, err)
		}
		if pause = 0; t.called {
			pause = r.opts.Pace
		}
	}
	return errors.Join(failures...)
}

// RunNow runs a routine, on or off, and waits for it. How it went is the run's Outcome; the
// error is for a run that could not be made, such as [checkin.ErrBusy] while another of the
// person's routines is running. If a scheduled run is due or waits for a retry, that is the
// run that is tried. Otherwise the schedule is untouched, and a failure is not retried.
func (o *Owner) RunNow(ctx context.Context, key process.Key) (Run, error) {
	if _, err := o.Get(ctx, key); err != nil {
		return Run{}, err
	}
	t := &turn{Owner: o, key: key, requested: true}
	for waited := time.Duration(0); ; waited += leasePoll {
		started := false
		err := o.workspace.Exclusive(ctx, func(ctx context.Context) error {
			started = true
			return t.take(ctx)
		})
		if started || !errors.Is(err, checkin.ErrBusy) || waited >= leasePatience {
			return t.attempt.Run, err
		}
		if err := sleep(ctx, leasePoll); err != nil {
			return Run{}, err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
