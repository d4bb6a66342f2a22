// Package checkintest has fakes for everything that a host wires, and a harness that runs
// the real engine on them in fake time, so that a unit test covers a week in milliseconds.
// Every fake is safe for concurrent use.
package checkintest

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

// Harness is a running engine with one person, "me", who has one source and one channel.
type Harness struct {
	// Engine and Me are replaced by Start.
	Engine *checkin.CheckIns
	Me     *checkin.Owner

	Inbox *Source
	Judge *Judge
	Phone *Teller
	Store *Store

	// Person and Options are what Start wires. Change them only while the engine is stopped.
	// The person's zone is UTC. Peeks are off, since Inbox wakes the engine by itself.
	Person  checkin.Person
	Options checkin.Options

	t    *testing.T
	stop func()
}

// Run calls test inside [synctest.Test], at noon UTC on Monday 3 January 2000, with the
// engine running. Each setUp may change the harness first. Nothing in the test may wait on
// a real socket or file watcher, which would stall the fake clock.
func Run(t *testing.T, test func(*testing.T, *Harness), setUp ...func(*Harness)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		h := &Harness{Inbox: NewSource("inbox"), Judge: &Judge{}, Phone: NewTeller("phone"), Store: NewStore(memstore.New()), t: t}
		h.Person = checkin.Person{Zone: time.UTC, Sources: []sources.TriggerSource{h.Inbox}, Tellers: []tell.Teller{h.Phone}}
		h.Options = checkin.Options{
			Store: h.Store, Judge: h.Judge, PeekEvery: -1,
			Connect: func(context.Context, string) (checkin.Person, error) { return h.Person, nil },
		}
		h.AdvanceTo(time.Date(2000, time.January, 3, 12, 0, 0, 0, time.UTC))
		for _, change := range setUp {
			change(h)
		}
		h.Start()
		defer h.Stop()
		test(t, h)
	})
}

// Start runs a new engine on the same store, as a restarted process would.
func (h *Harness) Start() {
	h.t.Helper()
	h.Stop()
	engine, err := checkin.New(h.Options)
	if err != nil {
		h.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(h.t.Context())
	done := make(chan error)
	go func() { done <- engine.Run(ctx) }()
	h.Engine, h.Me = engine, engine.For("me")
	h.stop = func() {
		cancel()
		if err := <-done; err != nil {
			h.t.Error(err)
		}
	}
	synctest.Wait()
}

// Stop stops the engine's own work, as for downtime. Me still answers.
func (h *Harness) Stop() {
	if h.stop != nil {
		h.stop()
		h.stop = nil
	}
}

// Advance lets d pass, and returns once the engine has done all that fell due.
func (h *Harness) Advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// AdvanceTo is [Harness.Advance] up to a moment.
func (h *Harness) AdvanceTo(t time.Time) { h.Advance(time.Until(t)) }

// Settle lets a second pass, which is enough for the engine to act on a change.
func (h *Harness) Settle() { h.Advance(time.Second) }
