package checkin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/records"
)

// Job is scheduled work beyond the check-in, such as routines or the nightly tidy-up.
// It shares the check-in's clock loop, store, spender and backup. Its methods are called
// for many owners at once, and Run for one owner never overlaps itself, across processes.
type Job interface {
	// Name is stable and unique. It keys the job's schedule and its part of a backup.
	Name() string
	// Next says, from what is stored, when the job is next due; zero means never. It changes
	// nothing. It is asked after each run, a change of zone, and [Workspace.Reschedule].
	Next(ctx context.Context, w *Workspace) (time.Time, error)
	// Run does what is due. After an error or a crash it is run again, with back-off.
	Run(ctx context.Context, w *Workspace) error
	// Export gives the job's part of a backup.
	Export(ctx context.Context, w *Workspace) (json.RawMessage, error)
	// Restore checks a part that Export gave, changing nothing, and returns the step that applies it.
	// No step runs unless the whole backup is good.
	Restore(w *Workspace, part json.RawMessage) (apply func(context.Context) error, err error)
}

// jobState is one owner's schedule of one job.
type jobState struct {
	Lease    lease `json:"lease,omitzero"`
	Failures int   `json:"failures,omitempty"`
}

// scheduleJobs works out the jobs' due times for a new owner, a new job or a new zone.
func (p *pass) scheduleJobs() error {
	jobs := p.engine.opts.Jobs
	if len(jobs) == 0 {
		return nil
	}
	zone, _ := p.zone()
	schedule := ids.Hash(append(names(jobs), zone.String())...)[:8]
	if p.state.Schedule == schedule {
		return nil
	}
	for _, job := range jobs {
		w := p.Workspace(job.Name())
		if err := w.Reschedule(p.ctx); err != nil {
			// A job's trouble must not stop the check-in. The next pass tries again.
			p.emit(Event{Kind: EventJob, Name: job.Name(), Err: err})
			schedule = ""
		}
	}
	p.state.Schedule = schedule
	return nil
}

// work runs the job if it is due.
func (w *Workspace) work(ctx context.Context) error {
	job, err := w.job()
	if err != nil {
		// The host no longer has this job here. Another node may, so the schedule is only put off.
		return w.owner.transact(ctx, func(t *txn) error {
			item, err := records.Get[jobState](ctx, t.space, w.key())
			if item.Exists() {
				records.PutDue(t.Batch, item.Key, item.Value, item.Version, t.now.Add(time.Hour))
			}
			return err
		})
	}
	return w.leased(ctx, true, func(ctx context.Context) error {
		began := w.owner.engine.now()
		next, err := job.Next(ctx, w)
		if err != nil || next.IsZero() || next.After(began) {
			return err
		}
		err = recovering(func() error { return job.Run(ctx, w) })
		w.owner.emit(Event{Kind: EventJob, Name: w.name, Duration: w.owner.engine.now().Sub(began), Err: err})
		return err
	})
}

// Exclusive runs do under the job's lease, for a run on request, and then reschedules the job.
// It returns [ErrBusy] at once if the job is running for this owner anywhere. do's context
// ends if the lease is lost. Do not call it from within Run, which already holds the lease.
func (w *Workspace) Exclusive(ctx context.Context, do func(context.Context) error) error {
	if _, err := w.job(); err != nil {
		return err
	}
	defer signal(w.owner.engine.changed)
	return w.leased(ctx, false, do)
}

func (w *Workspace) leased(ctx context.Context, scheduled bool, do func(context.Context) error) error {
	engine := w.owner.engine
	here, leave := engine.presence.enter(w.owner.id)
	defer leave()
	if !here.markJob(w.name, true) {
		return ErrBusy
	}
	defer here.markJob(w.name, false)

	err := w.extendLease(ctx, func(item records.Item[jobState], now time.Time) error {
		if engine.heldElsewhere(item.Value.Lease, now) || scheduled && !item.Exists() {
			return ErrBusy
		}
		return nil
	})
	if err != nil {
		return err
	}
	work, stop := context.WithCancelCause(ctx)
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		stop(w.renew(work))
	}()
	failure := recovering(func() error { return do(work) })
	stop(nil)
	<-renewed

	closing, cancel := uninterrupted(ctx)
	defer cancel()
	if err := w.release(closing, scheduled && failure != nil && ctx.Err() == nil); failure == nil {
		return err
	}
	return failure
}

func (w *Workspace) extendLease(ctx context.Context, allowed func(records.Item[jobState], time.Time) error) error {
	return w.owner.transact(ctx, func(t *txn) error {
		item, err := records.Get[jobState](ctx, t.space, w.key())
		if err != nil {
			return err
		}
		if err := allowed(item, t.now); err != nil {
			return err
		}
		item.Value.Lease = w.owner.engine.newLease(t.now)
		records.PutDue(t.Batch, item.Key, item.Value, item.Version, w.owner.engine.rescueAt(item.Value.Lease))
		return nil
	})
}

func (w *Workspace) stillMine(item records.Item[jobState], _ time.Time) error {
	if item.Value.Lease.Engine != w.owner.engine.id {
		return errLeaseLost
	}
	return nil
}

// renew keeps the lease until ctx ends, and returns early if the lease is lost or about to be.
func (w *Workspace) renew(ctx context.Context) error {
	ticker := time.NewTicker(leaseRenewal)
	defer ticker.Stop()
	for failures := 0; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseRenewal)
		err := w.extendLease(attempt, w.stillMine)
		cancel()
		if failures++; err == nil {
			failures = 0
		} else if failures == 2 || errors.Is(err, ErrBusy) {
			return err
		}
	}
}

func (w *Workspace) release(ctx context.Context, failed bool) error {
	return w.owner.transact(ctx, func(t *txn) error {
		item, err := records.Get[jobState](ctx, t.space, w.key())
		if err != nil {
			return err
		}
		if err := w.stillMine(item, t.now); err != nil {
			return err
		}
		next, err := w.next(ctx)
		var after jobState
		switch {
		case failed || err != nil:
			after.Failures = item.Value.Failures + 1
			next = t.now.Add(backoff(after.Failures, 30*time.Second, 30*time.Minute))
		case !next.IsZero():
			next = latest(next, t.now.Add(time.Second))
		}
		records.PutDue(t.Batch, item.Key, after, item.Version, next)
		return nil
	})
}

// Reschedule asks the job again when it is next due. Call it after a change that may move that time.
func (w *Workspace) Reschedule(ctx context.Context) error {
	defer signal(w.owner.engine.changed)
	return w.owner.transact(ctx, func(t *txn) error {
		item, err := records.Get[jobState](ctx, t.space, w.key())
		if err != nil {
			return err
		}
		// A run under way asks when it ends; writing the record makes it ask again if it just has.
		due := w.owner.engine.rescueAt(item.Value.Lease)
		if !w.owner.engine.live(item.Value.Lease, t.now) {
			if due, err = w.next(ctx); err != nil {
				return err
			}
		}
		records.PutDue(t.Batch, item.Key, item.Value, item.Version, due)
		if !item.Exists() {
			t.ring(keyNudge) // An owner whom only a job knows still needs the daily sweep.
		}
		return nil
	})
}

func (w *Workspace) next(ctx context.Context) (next time.Time, err error) {
	job, err := w.job()
	if err != nil {
		return next, err
	}
	err = recovering(func() (err error) {
		next, err = job.Next(ctx, w)
		return err
	})
	return next, err
}

func (w *Workspace) job() (Job, error) {
	job, ok := byName(w.owner.engine.opts.Jobs, w.name)
	if !ok {
		return nil, fmt.Errorf("the job %q is not in Options.Jobs", w.name)
	}
	return job, nil
}

func (w *Workspace) key() string { return prefixJob + w.name }
