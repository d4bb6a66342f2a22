package checkin

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/checkins/checkins/checkin/internal/ledger"
	"github.com/checkins/checkins/checkin/store"
)

const (
	// longestSleep bounds how late Run notices another process's work, or that the machine slept.
	longestSleep = 20 * time.Second
	// The pauses before a task is started again: after a run, when it was busy, and after an error.
	pauseAfterRun   = 50 * time.Millisecond
	pauseWhenBusy   = 500 * time.Millisecond
	pauseAfterError = 5 * time.Second
	// wokenAtStart is how many owners get their listeners at once; the rest get them with their next peek.
	wokenAtStart = 100
)

// Run does all work as it falls due, and keeps the sources' listeners, until ctx ends.
// It then finishes the commits in hand and returns nil once all that it started has stopped.
// It outlasts errors, which go to Options.Logger and Options.OnEvent.
func (c *CheckIns) Run(ctx context.Context) error {
	w := &listeners{ctx: ctx}
	if !c.listeners.CompareAndSwap(nil, w) {
		return errors.New("checkin: Run is already running")
	}
	r := &runner{workers: c.newWorkers(), running: map[Task]bool{}, paused: map[Task]time.Time{}}
	defer func() {
		r.Wait()
		c.listeners.Store(nil)
		w.stop()
	}()
	c.report(ctx, c.wakeFirstOwners(ctx))
	for ctx.Err() == nil {
		sleep, err := r.startDue(ctx)
		if err != nil {
			c.report(ctx, err)
			sleep = pauseAfterError
		}
		select {
		case <-ctx.Done():
		case <-c.changed:
		case <-time.After(sleep):
		}
	}
	return nil
}

func (c *CheckIns) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.For(store.HostOwner).emit(Event{Kind: EventFailure, Err: err})
	}
}

func (c *CheckIns) wakeFirstOwners(ctx context.Context) error {
	owners, err := c.opts.Store.Owners(ctx, "", wokenAtStart)
	for _, owner := range owners {
		if owner != store.HostOwner && err == nil {
			err = c.For(owner).signal(ctx, ledger.KeyChanged)
		}
	}
	return err
}

// runner is Run's memory of what it has started.
type runner struct {
	*workers
	mu      sync.Mutex
	running map[Task]bool
	// paused is by the process's own clock, which is never set back.
	paused map[Task]time.Time
}

// startDue starts what is due, and returns how long there is until more may be.
func (r *runner) startDue(ctx context.Context) (time.Duration, error) {
	r.mu.Lock()
	maps.DeleteFunc(r.paused, func(_ Task, until time.Time) bool { return time.Until(until) <= 0 })
	r.mu.Unlock()
	sleep := longestSleep
	for due, err := range r.engine.Due(ctx, longestSleep) {
		if err != nil {
			return 0, err
		}
		if wait := due.At.Sub(r.engine.now()); wait > 0 {
			return min(sleep, wait), nil
		}
		if wait := r.claim(due.Task); wait > 0 {
			sleep = min(sleep, wait)
		} else if err := r.start(ctx, due.Task, func(_ bool, err error) { r.finished(due.Task, err) }); err != nil {
			return 0, err
		}
	}
	return sleep, nil
}

// claim marks a task as running, or says how long it must wait.
func (r *runner) claim(task Task) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running[task] {
		return longestSleep // Its end wakes Run.
	}
	if r.engine.presence.has(task) {
		return pauseWhenBusy // A look's end wakes Run, which then has no pause to sit out.
	}
	wait := time.Until(r.paused[task])
	if wait <= 0 {
		r.running[task] = true
	}
	return wait
}

func (r *runner) finished(task Task, err error) {
	pause := pauseAfterRun
	if errors.Is(err, ErrBusy) {
		pause = pauseWhenBusy
	} else if err != nil {
		pause = pauseAfterError
	}
	r.mu.Lock()
	delete(r.running, task)
	r.paused[task] = time.Now().Add(pause)
	r.mu.Unlock()
	signal(r.engine.changed)
}
