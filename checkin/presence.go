package checkin

import (
	"context"
	"maps"
	"sync"
)

// presence holds the tasks that are at work in this process.
type presence struct {
	mu      sync.Mutex
	running map[Task]*running
}

type running struct {
	stop context.CancelFunc
	done chan struct{}
	// changed tells a pass that its head has changed.
	changed chan struct{}
}

// begin marks a task as running here, under a context that [presence.stop] can end.
// If it is running already, begin waits its turn or returns [ErrBusy].
func (p *presence) begin(ctx context.Context, task Task, wait bool) (_ context.Context, mine *running, end func(), err error) {
	ctx, stop := context.WithCancel(ctx)
	mine = &running{stop, make(chan struct{}), make(chan struct{}, 1)}
	for other := p.claim(task, mine); other != nil; other = p.claim(task, mine) {
		err = ErrBusy
		if wait {
			err = other.wait(ctx)
		}
		if err != nil {
			stop()
			return nil, nil, nil, err
		}
	}
	return ctx, mine, func() {
		p.mu.Lock()
		delete(p.running, task)
		p.mu.Unlock()
		stop()
		close(mine.done)
	}, nil
}

// claim returns the run that is in the way, if any.
func (p *presence) claim(task Task, mine *running) *running {
	p.mu.Lock()
	defer p.mu.Unlock()
	if other := p.running[task]; other != nil {
		return other
	}
	if p.running == nil {
		p.running = map[Task]*running{}
	}
	p.running[task] = mine
	return nil
}

func (p *presence) has(task Task) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.running[task] != nil
}

func (r *running) wait(ctx context.Context) error {
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stop ends an owner's tasks in this process, and waits for them.
func (p *presence) stop(ctx context.Context, owner string) error {
	p.mu.Lock()
	all := maps.Clone(p.running)
	p.mu.Unlock()
	for task, run := range all {
		if task.Owner != owner {
			continue
		}
		run.stop()
		if err := run.wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *presence) notify(owner string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if pass := p.running[Task{Owner: owner}]; pass != nil {
		signal(pass.changed)
	}
}

// signal wakes whoever listens on a channel with room for one, and never blocks.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
