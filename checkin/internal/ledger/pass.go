// Package ledger holds one owner's records: their keys, their shapes, and the commits that change
// them. The stages meet only here. Intake fills the queue, triage turns it into messages,
// and the outbox delivers those.
package ledger

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/checkins/checkins/checkin/internal/lease"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/orders"
)

// Pass is one stretch of work for one owner, under their lease. Slow calls run side by side,
// and hand their results back to the one goroutine that owns the state and makes every commit.
type Pass struct {
	View
	Ctx context.Context
	// Requested marks the person's own look, which ignores quiet hours and back-off.
	Requested bool
	Started   time.Time
	// Claimed holds the keys of the rows that are in a question, and must stay where they are.
	Claimed map[string]bool
	// Failure is the first trouble with a source, the model or a channel.
	Failure error
	// OnClockSetBack ends every wait that the stages set by the old clock.
	OnClockSetBack func(now time.Time)

	state    State
	results  chan func() error
	running  int
	posted   []Message
	keywords *lexis.Keywords
	dues     map[storedOrder]time.Time
	// takenWake and takenChanged are the versions of the signals that this pass has acted on.
	takenWake, takenChanged store.Version
}

type storedOrder struct {
	id     string
	config store.Version
}

// Begin starts a pass on a head that was loaded into state. Its first commit takes the lease.
func Begin(ctx context.Context, v View, state State, requested bool) *Pass {
	v.Lease = lease.Lease{}
	return &Pass{
		View: v, Ctx: ctx, Requested: requested, Started: v.Now(), Claimed: map[string]bool{},
		OnClockSetBack: func(time.Time) {}, state: state, results: make(chan func() error), dues: map[storedOrder]time.Time{},
	}
}

// Active reports whether the pass may read and ask at the moment.
func (p *Pass) Active(now time.Time) bool {
	automatic := !p.Manual && !p.WhenLooking(now).After(now)
	return p.Config.Watching() && p.Ctx.Err() == nil && (p.Requested || automatic)
}

// NoteFailure keeps the first failure, for the pass's event.
func (p *Pass) NoteFailure(err error) { p.Failure = cmp.Or(p.Failure, err) }

// Keywords are those of the present orders.
func (p *Pass) Keywords() lexis.Keywords {
	if p.keywords == nil {
		p.keywords = new(p.Config.Keywords())
	}
	return *p.keywords
}

// DueOf is [orders.Order.Due] for an order as it is stored, so not for one that a commit is changing.
// It is worked out once, because every step asks and following a cron expression is slow.
func (p *Pass) DueOf(order orders.Order) time.Time {
	key := storedOrder{order.ID, p.configVersion}
	due, known := p.dues[key]
	if !known {
		zone, _ := p.Location()
		due = order.Due(zone)
		p.dues[key] = due
	}
	return due
}

// Read reads records, also while the pass is stopping.
func (p *Pass) Read(ranges ...store.Range) ([]store.Record, error) {
	ctx, cancel := Uninterrupted(p.Ctx)
	defer cancel()
	return p.Space.Read(ctx, ranges...)
}

// TakeSignals reports the signals that have come since it was last called.
func (p *Pass) TakeSignals() (wake, changed bool) {
	wake, changed = p.wake != p.takenWake, p.changed != p.takenChanged
	p.takenWake, p.takenChanged = p.wake, p.changed
	return wake, changed
}

// TakePosted returns the messages that this pass has posted since it was last called.
func (p *Pass) TakePosted() []Message {
	posted := p.posted
	p.posted, p.Posted = nil, false
	return posted
}

// Go runs a slow call aside. The function that it returns is run by [Pass.Wait].
func (p *Pass) Go(call func() (apply func() error)) {
	p.running++
	go func() { p.results <- call() }()
}

// Idle reports whether no slow call is under way.
func (p *Pass) Idle() bool { return p.running == 0 }

// Wait returns when it has applied the results that are ready, taken in a change
// that was signalled on changed, or seen to the lease at a tick.
func (p *Pass) Wait(changed <-chan struct{}, tick <-chan time.Time) error {
	select {
	case <-changed:
		return p.refresh()
	case <-tick:
		return p.keepLease()
	case apply := <-p.results:
		// Calls that ended together then share a commit, even with no core to spare.
		runtime.Gosched()
		for {
			p.running--
			if err := apply(); err != nil {
				return err
			}
			select {
			case apply = <-p.results:
			default:
				return nil
			}
		}
	}
}

// Abandon waits for the slow calls and drops their results. The lease then runs out.
func (p *Pass) Abandon() {
	for ; p.running > 0; p.running-- {
		<-p.results
	}
}
