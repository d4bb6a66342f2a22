package checkin

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/internal/when"
)

const (
	// pulse is how often a pass that is waiting sees to its lease and its timers.
	pulse = 250 * time.Millisecond
	// turnLength is how long an automatic pass keeps its worker while more remains.
	turnLength = 10 * time.Second
)

// pass reads, asks and tells for one owner. Slow calls run side by side, and hand their
// results back to the one goroutine that owns the state and makes every commit.
type pass struct {
	view
	ctx  context.Context
	here *present
	// requested marks the person's own look, which ignores quiet hours and back-off.
	requested bool
	started   time.Time

	results chan func() error
	running int
	// takenWake and takenNudge are the versions of those records that this pass has acted on.
	takenWake, takenNudge store.Version

	// reading holds the sources being read, and failed those that a requested look has given up on.
	reading, failed map[string]bool
	// readingSince is when the oldest of the reads under way began.
	readingSince time.Time
	matcher      *lexis.Matcher
	asking       *batch
	// queueSettled says that nothing in the queue calls for a question until something changes.
	queueSettled bool
	asked        int
	post         post
	yielded      bool
	// report is the look or peek that this pass amounts to, if any.
	report Event
}

// Look reads every source, asks about everything that waits and delivers what it can, now.
// It ignores the interval, quiet hours and back-off, but not the switch or spending.
// A look that is already running finishes first.
func (o *Owner) Look(ctx context.Context) (Status, error) {
	for {
		_, err := o.pass(ctx, true)
		if err == nil {
			signal(o.engine.changed)
			return o.Status(ctx)
		}
		if !errors.Is(err, ErrBusy) {
			return Status{}, err
		}
		if err := when.Sleep(ctx, busyPoll); err != nil {
			return Status{}, err
		}
	}
}

// pass runs one pass, and reports whether it yielded with work left.
func (o *Owner) pass(ctx context.Context, requested bool) (yielded bool, err error) {
	here, leave := o.engine.presence.enter(o.id)
	defer leave()
	if err := lock(ctx, here.passing, requested); err != nil {
		return false, err
	}
	defer func() { <-here.passing }()

	h, err := o.loadHead(ctx)
	now := o.engine.now()
	switch {
	case err != nil || !h.exists():
		return false, err
	case o.engine.heldElsewhere(h.state.Lease, now):
		return false, ErrBusy
	case !requested && h.wake == store.Absent && h.nudge == store.Absent && h.due.After(now) && h.state.Written.Sub(now) < clockSlack:
		return false, nil
	}
	h.state.Lease = lease{}
	work, stop := context.WithCancel(ctx)
	defer stop()
	p := &pass{view: view{Owner: o, head: h}, ctx: work, here: here, requested: requested, started: now, results: make(chan func() error)}
	if p.person, err = o.connect(ctx); err != nil {
		return false, errors.Join(err, p.postpone())
	}
	if err := p.run(stop); err != nil {
		return false, err
	}
	return p.yielded, ctx.Err()
}

func lock(ctx context.Context, held chan struct{}, wait bool) error {
	select {
	case held <- struct{}{}:
		return nil
	default:
		if !wait {
			return ErrBusy
		}
	}
	select {
	case held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *pass) run(stop context.CancelFunc) error {
	err := p.begin()
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	for err == nil {
		if err = p.advance(); err != nil || p.running == 0 {
			break
		}
		select {
		case apply := <-p.results:
			p.running--
			err = apply()
		case <-p.here.poked:
			err = p.refresh()
		case <-ticker.C:
			err = p.keepLease()
		}
	}
	if err != nil {
		// What is stored is now unknown, so nothing more is committed. The lease runs out.
		for stop(); p.running > 0; p.running-- {
			<-p.results
		}
		return err
	}
	return p.finish()
}

// start runs a slow call aside. The function that it returns is run by the pass.
func (p *pass) start(call func() (apply func() error)) {
	p.running++
	go func() { p.results <- call() }()
}

func (p *pass) begin() error {
	p.state.Unreachable = 0
	p.followClock(p.started)
	p.forgetDisconnected()
	if p.requested {
		if err := p.commit(nil); err != nil {
			return err
		}
	}
	p.heedRings()
	p.keepWatchers()
	return inTurn(p.sweep, p.scheduleJobs, p.endMayOrders)
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// advance starts whatever can start now.
func (p *pass) advance() error {
	if p.ctx.Err() != nil {
		return nil
	}
	if p.yielded = p.yielded || p.turnIsOver(); p.yielded {
		return p.tell()
	}
	return inTurn(p.followWatch, p.read, p.ask, p.concludeLook, p.tell)
}

// turnIsOver reports, between questions, whether to let other people's work go first.
func (p *pass) turnIsOver() bool {
	if p.running > 0 || p.requested || p.asked == 0 || p.waiting() == 0 || p.queueSettled {
		return false
	}
	return p.engine.crowded.Load() || p.engine.now().Sub(p.started) > turnLength
}

// active reports whether this pass may read and ask at the moment.
func (p *pass) active(now time.Time) bool {
	if p.config.Watch == "" || p.config.Watch != p.state.Watch {
		return false
	}
	return p.requested || !p.person.Paused && !p.whenLooking(now).After(now)
}

// refresh takes in what changed outside the pass.
func (p *pass) refresh() error {
	ctx, cancel := uninterrupted(p.ctx)
	defer cancel()
	h, err := p.loadHead(ctx)
	if err != nil {
		return err
	}
	if h.stateVersion != p.stateVersion || !h.exists() {
		return errLeaseLost
	}
	if h.configVersion != p.configVersion {
		p.matcher = nil
	}
	h.state = p.state
	p.head = h
	return nil
}

// heedRings acts on a wake or a nudge that this pass has not acted on yet.
func (p *pass) heedRings() {
	if p.wake != p.takenWake {
		p.takenWake = p.wake
		p.oweReading(p.engine.now(), false)
	}
	if p.nudge != p.takenNudge {
		p.takenNudge = p.nudge
		p.queueSettled, p.state.Telling.Fresh = false, true
		p.post.stale = p.post.stale || !p.state.Telling.NextSend.IsZero()
		p.recheckMoney()
	}
}

func (p *pass) noteFailure(err error) { p.report.Err = cmp.Or(p.report.Err, err) }
