package checkin

import (
	"context"
	"sync"
	"time"

	"github.com/checkins/checkins/sources"
)

// watchers are the sources' own listeners, which live as long as Run.
type watchers struct {
	ctx     context.Context
	mu      sync.Mutex
	byOwner map[string]map[string]*watcher
	stopped bool
	group   sync.WaitGroup
}

type watcher struct {
	// source is the newest that Connect gave under this name, for when watching restarts.
	source sources.Watcher
	cancel context.CancelFunc
}

// keepWatchers listens to the person's sources while there is a watch.
func (p *pass) keepWatchers() { p.engine.watchers.Load().keep(p.Owner, p.watched()) }

func (v *view) watched() []sources.TriggerSource {
	if v.config.Watch == "" || v.person.Paused {
		return nil
	}
	return v.person.Sources
}

// Listen keeps the watchers of the person's sources until ctx ends, for a host that does not
// call [CheckIns.Run]. It follows changes to their orders and connections within a few seconds.
func (o *Owner) Listen(ctx context.Context) {
	w := &watchers{ctx: ctx}
	defer w.stop()
	for ctx.Err() == nil {
		if v, err := o.view(ctx); err == nil {
			w.keep(o, v.watched())
		}
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}

// keep starts and stops an owner's watchers to agree with their sources. Without Run, w is nil.
func (w *watchers) keep(o *Owner, all []sources.TriggerSource) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.byOwner[o.id]
	var kept map[string]*watcher
	for _, source := range all {
		listener, ok := source.(sources.Watcher)
		if !ok || w.stopped {
			continue
		}
		name := source.Name()
		one := old[name]
		if delete(old, name); one == nil {
			ctx, cancel := context.WithCancel(w.ctx)
			one = &watcher{cancel: cancel}
			w.group.Go(func() { w.watch(ctx, o, name, one) })
		}
		one.source = listener
		setEntry(&kept, name, one)
	}
	for _, gone := range old {
		gone.cancel()
	}
	if delete(w.byOwner, o.id); kept != nil {
		setEntry(&w.byOwner, o.id, kept)
	}
}

// watch restarts a watcher that fails. Peeks cover for it meanwhile.
func (w *watchers) watch(ctx context.Context, o *Owner, name string, one *watcher) {
	for failures := 1; ; failures++ {
		w.mu.Lock()
		source := one.source
		w.mu.Unlock()
		began := time.Now()
		err := recovering(func() error {
			return source.Watch(ctx, func() { o.engine.report(ctx, o.Wake(ctx)) })
		})
		if ctx.Err() != nil {
			return
		}
		if time.Since(began) > time.Minute {
			failures = 1
		}
		if err != nil && failures == 1 {
			o.emit(Event{Kind: EventFailure, Name: name, Err: err})
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(backoff(failures, time.Second, 15*time.Minute)):
		}
	}
}

// stop waits for the watchers, whose context has ended.
func (w *watchers) stop() {
	w.mu.Lock()
	w.stopped = true
	w.mu.Unlock()
	w.group.Wait()
}
