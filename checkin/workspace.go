package checkin

import (
	"context"
	"errors"
	"slices"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/internal/errtext"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

// Workspace is what one [Job] has of one owner. Only those who write a job need it.
type Workspace struct {
	owner *Owner
	name  string
}

// Workspace returns the named job's workspace.
func (o *Owner) Workspace(job string) *Workspace { return &Workspace{o, job} }

// Owner is the person that the work is for.
func (w *Workspace) Owner() *Owner { return w.owner }

// Store is the engine's. A job keeps its records under the owner's id, with keys that start
// with its own name and a slash, and gives them no due time.
func (w *Workspace) Store() store.Store { return w.owner.space.Store }

// Announce lists and delivers a notice made by [tell.Alert] or [tell.Report], under the
// person's quiet hours, sounds and previews. A key that was announced within
// [sources.SeenFor] does nothing, so a step that is run again tells once.
func (w *Workspace) Announce(ctx context.Context, key string, notice tell.Notice) error {
	if notice.Kind != tell.KindAlert && notice.Kind != tell.KindReport {
		return invalid("a job can announce only an alert or a report")
	}
	mark := prefixSeen + ids.Hash("announced", w.name, key)
	return w.owner.transact(ctx, func(t *txn) error {
		known, err := t.existing([]string{mark})
		if err != nil || known[mark] {
			return err
		}
		t.Check(mark, store.Absent)
		t.markSeen(mark)
		t.announce(notice)
		t.ring(keyNudge)
		return nil
	})
}

// Subscribe takes or gives up the job's place in the observation queue. While any job
// holds one, what the check-in's pollers find is pending too. When the last gives up,
// what pollers and pre-passes left pending is let go.
func (w *Workspace) Subscribe(ctx context.Context, on bool) error {
	o := w.owner
	item, err := o.loadConfig(ctx)
	if err != nil || slices.Contains(item.Value.Subscribers, w.name) == on {
		return err
	}
	var last bool
	err = o.configure(ctx, func(c *config) error {
		c.Subscribers = slices.DeleteFunc(c.Subscribers, func(name string) bool { return name == w.name })
		if on {
			c.Subscribers = append(c.Subscribers, w.name)
		}
		last = len(c.Subscribers) == 0
		return nil
	})
	if err != nil || !last {
		return err
	}
	for paging := (Paging{Limit: defaultPage}); ; {
		page, err := o.PendingObservations(ctx, paging)
		if err != nil {
			return err
		}
		var polled []string
		for _, ob := range page.Items {
			if ob.Polled {
				polled = append(polled, ob.ID)
			}
		}
		if _, err := o.Consume(ctx, polled...); err != nil || page.Next == "" {
			return err
		}
		paging.After = page.Next
	}
}

// Fetched is what a pre-pass got from one source.
type Fetched struct {
	Source string
	// Things are all that the window holds, less the assistant's own changes.
	Things []sources.Thing
	// Added is how many of them were new to the observation queue.
	Added int
	// Failure says why the source could not be read, or its things not all queued.
	Failure string
}

// Fetch is a routine's pre-pass, by plain code with no model. It reads one window from each
// calendar and another from every other [sources.Windower], and adds what is new to the
// observation queue. A zero window skips those sources. One that fails is named, and stops nothing.
func (w *Workspace) Fetch(ctx context.Context, past, calendar sources.Window) ([]Fetched, error) {
	v, err := w.owner.view(ctx)
	if err != nil {
		return nil, err
	}
	var report []Fetched
	for i, window := range []sources.Window{past, calendar} {
		wanted := func(source sources.TriggerSource) bool {
			_, isCalendar := source.(sources.Calendar)
			return isCalendar == (i == 1) && !window.To.IsZero()
		}
		for _, found := range v.between(ctx, window, wanted) {
			fetched, err := v.queueFetched(ctx, found)
			if err != nil {
				return nil, err
			}
			report = append(report, fetched)
		}
	}
	return report, nil
}

func (v *view) queueFetched(ctx context.Context, found gathered[sources.Thing]) (Fetched, error) {
	fetched := Fetched{Source: found.source}
	if found.err != nil {
		fetched.Failure = errtext.Plainly(found.err)
	}
	for things := range slices.Chunk(found.things, defaultPage) {
		var group []*arrival
		for _, thing := range things {
			if thing = withinLimits(thing, v.now()); thing.Problem == "" {
				group = append(group, &arrival{given: observationOf(found.source, thing, ActorSystem), thing: thing})
			}
		}
		v.takeArrivals(ctx, group, lexis.NewMatcher)
		for _, a := range group {
			switch {
			case errors.Is(a.err, ErrQueueFull):
				fetched.Failure = a.err.Error()
			case a.err != nil && !errors.Is(a.err, ErrDuplicate):
				return fetched, a.err
			case a.stored.Actor == ActorAgent:
				continue
			case a.err == nil:
				fetched.Added++
			}
			fetched.Things = append(fetched.Things, a.thing)
		}
	}
	return fetched, nil
}
