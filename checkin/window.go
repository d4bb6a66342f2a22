package checkin

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/checkins/checkins/internal/errtext"
	"github.com/checkins/checkins/sources"
)

// sideBySide bounds how many of one person's sources are asked at once outside a pass.
const sideBySide = 8

// gathered is one source's answer.
type gathered[T any] struct {
	source string
	things []T
	err    error
}

// gatherFrom asks each source that is an S, side by side. One that fails does not stop the rest.
func gatherFrom[S, T any](ctx context.Context, all []sources.TriggerSource, list func(S, context.Context, sources.Window) ([]T, error), w sources.Window) []gathered[T] {
	all = slices.DeleteFunc(slices.Clone(all), func(source sources.TriggerSource) bool {
		_, able := source.(S)
		return !able
	})
	results := make([]gathered[T], len(all))
	var group errgroup.Group
	group.SetLimit(sideBySide)
	for i, source := range all {
		group.Go(func() error {
			things, err := bounded(ctx, readTimeout, func(ctx context.Context) ([]T, error) { return list(source.(S), ctx, w) })
			results[i] = gathered[T]{source.Name(), things, err}
			return nil
		})
	}
	_ = group.Wait() // Each result carries its own error.
	return results
}

// between lists a window of the chosen sources, without moving their cursors.
func (v *view) between(ctx context.Context, w sources.Window, chosen func(sources.TriggerSource) bool) []gathered[sources.Thing] {
	w.Zone, _ = v.zone()
	all := slices.DeleteFunc(slices.Clone(v.person.Sources), func(source sources.TriggerSource) bool { return !chosen(source) })
	return gatherFrom(ctx, all, sources.Windower.Between, w)
}

// Agenda is the events of all the person's calendars.
type Agenda struct {
	// Events are ordered by start.
	Events []AgendaEvent
	// Failed names the calendars that could not be read.
	Failed []Failure
}

// AgendaEvent is an event and the calendar that holds it.
type AgendaEvent struct {
	Source string
	sources.Event
}

// Agenda lists the events that start in [from, to), past or future, less the cancelled.
// It works in any state of the check-in.
func (o *Owner) Agenda(ctx context.Context, from, to time.Time) (Agenda, error) {
	if !from.Before(to) {
		return Agenda{}, invalid("the agenda's window must start before it ends")
	}
	v, err := o.view(ctx)
	if err != nil {
		return Agenda{}, err
	}
	zone, _ := v.zone()
	var agenda Agenda
	for _, found := range gatherFrom(ctx, v.person.Sources, sources.Calendar.Events, sources.Window{From: from, To: to, Zone: zone}) {
		if found.err != nil {
			agenda.Failed = append(agenda.Failed, Failure{found.source, errtext.Plainly(found.err)})
		}
		for _, event := range found.things {
			agenda.Events = append(agenda.Events, AgendaEvent{found.source, event})
		}
	}
	slices.SortStableFunc(agenda.Events, func(a, b AgendaEvent) int { return a.Start.Compare(b.Start) })
	return agenda, nil
}
