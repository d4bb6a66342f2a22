package sim

import (
	"context"
	"encoding/json"
	"slices"
	"testing/synctest"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/orders"
)

// books are what the library says about one person.
type books struct {
	orders orders.List
	// told is by notice id; toldOf and trailOf are by tag.
	told    map[string]checkin.Told
	toldOf  map[string][]checkin.Told
	trailOf map[string][]checkin.TrailEntry
}

// audit compares the library's books with the ledger, while every engine stands still.
// After a calm, nothing may be waiting any more.
func (w *world) audit(final bool) {
	synctest.Wait()
	for _, p := range w.people {
		b := p.openBooks()
		p.auditCounts(b)
		history, err := w.witness.routines.For(p.witnessed()).History(w.ctx, "", checkin.Paging{Limit: 1000})
		w.must(err)
		w.locked(func() {
			for _, finished := range history.Items {
				p.enterRun(finished) // A crash may have kept it from being reported.
			}
			p.auditTold(b)
			p.auditThings(b, final)
			for _, c := range p.channels {
				c.auditSounds(b)
			}
		})
	}
}

func (p *person) openBooks() *books {
	me := p.witnessed()
	b := &books{told: map[string]checkin.Told{}, toldOf: map[string][]checkin.Told{}, trailOf: map[string][]checkin.TrailEntry{}}
	var err error
	b.orders, err = me.Orders(p.ctx)
	p.must(err)
	for _, told := range all(p.world, me.Told) {
		tag := subjectOf(told.Kind, told.From, told.Note)
		b.told[told.ID], b.toldOf[tag] = told, append(b.toldOf[tag], told)
	}
	trail := func(ctx context.Context, paging checkin.Paging) (checkin.Page[checkin.TrailEntry], error) {
		return me.Trail(ctx, "", paging)
	}
	for _, entry := range all(p.world, trail) {
		b.trailOf[entry.From] = append(b.trailOf[entry.From], entry)
	}
	return b
}

func all[T any](w *world, list func(context.Context, checkin.Paging) (checkin.Page[T], error)) (items []T) {
	for paging := (checkin.Paging{Limit: 1000}); ; {
		page, err := list(w.ctx, paging)
		w.must(err)
		if items, paging.After = append(items, page.Items...), page.Next; page.Next == "" {
			return items
		}
	}
}

func (p *person) stored(ranges ...store.Range) []store.Record {
	found, err := p.store.Read(p.ctx, p.id, ranges...)
	p.must(err)
	return found
}

// auditCounts is the one check that knows how records are laid out, since the counts stand for them.
func (p *person) auditCounts(b *books) {
	type counts struct{ Waiting, Pending int }
	var counted counts
	for _, record := range p.stored(store.Key("head/state"), store.Key("head/counts")) {
		var parts struct {
			counts
			Counts counts
		}
		p.must(json.Unmarshal(record.Value, &parts))
		counted.Waiting += parts.Waiting + parts.Counts.Waiting
		counted.Pending += parts.Pending + parts.Counts.Pending
	}
	actual := counts{len(p.stored(store.Prefix("queue/"))), len(p.stored(store.Prefix("pending/")))}
	listed := 0
	for _, entries := range b.trailOf {
		for _, entry := range entries {
			if entry.Outcome == checkin.OutcomeWaiting {
				listed++
			}
		}
	}
	defer p.lock()()
	if counted != actual || listed != actual.Waiting {
		p.violate(TrueCounts, "%s has %+v, counts %+v, and lists %d as waiting", p.id, actual, counted, listed)
	}
}

// unfinished reports whether a calm should go on for the person's sake.
func (p *person) unfinished() bool {
	var ranges []store.Range
	for _, prefix := range []string{"queue/", "fresh/", "muted/", "outbox/"} {
		ranges = append(ranges, store.Prefix(prefix).First(1))
	}
	if len(p.stored(ranges...)) > 0 {
		return true
	}
	b := p.openBooks()
	defer p.lock()()
	return slices.ContainsFunc(p.things, func(t *thing) bool { return t.owed && !t.audited && p.grievance(t, b, true) != "" })
}
