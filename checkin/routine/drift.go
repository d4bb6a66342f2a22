package routine

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/judge/process"
)

// driftInterval is how often today's calendar is compared with the one that was planned for.
const driftInterval = 15 * time.Minute

// calendarMark is one agent day's events, as they were at a moment.
type calendarMark struct {
	Date time.Time `json:"date,omitzero"`
	At   time.Time `json:"at,omitzero"`
	// Digests has one for each event, by calendar and then by resource.
	Digests map[string]map[string]string `json:"digests,omitempty"`
}

// readCalendar takes a calendar that cannot be read to be as it was, since an outage is no drift.
func (t *turn) readCalendar(ctx context.Context, v *view, was calendarMark) (calendarMark, error) {
	today := v.settings.agentDay(v.now, 0)
	// An all-day event starts at midnight, before the agent day does.
	midnight := checkin.At(0, 0).On(today.From, 0)
	agenda, err := t.owner.Agenda(ctx, midnight, today.To)
	type eventKey struct{ source, resource string }
	events := map[eventKey][]string{}
	for _, event := range agenda.Events {
		if event.Declined {
			continue
		}
		if event.AllDay && dateOf(event.Start).Equal(v.date()) || !event.AllDay && !event.Start.Before(today.From) {
			key := eventKey{event.Source, event.Resource}
			events[key] = append(events[key], fmt.Sprint(event.Start.Unix(), event.End.Unix(), " ", event.Title))
		}
	}
	mark := calendarMark{v.date(), v.now, map[string]map[string]string{}}
	for key, list := range events {
		if mark.Digests[key.source] == nil {
			mark.Digests[key.source] = map[string]string{}
		}
		slices.Sort(list)
		mark.Digests[key.source][key.resource] = ids.Hash(list...)
	}
	for _, failed := range agenda.Failed {
		if digest, known := was.Digests[failed.Name]; known && was.Date.Equal(mark.Date) {
			mark.Digests[failed.Name] = digest
		}
	}
	return mark, err
}

// drifted compares today's calendar with the mark. On a day with no plan, the first sight of it is the mark.
func (t *turn) drifted(ctx context.Context, v *view, refresh *entry) (bool, error) {
	if !refresh.Active || !refresh.Place.outlook(refresh.schedule(v.settings), v.now).due(v.now) {
		return false, nil
	}
	mark, err := t.readCalendar(ctx, v, refresh.Calendar)
	switch {
	case err != nil:
		return false, err
	case !refresh.Calendar.Date.Equal(mark.Date):
		return false, t.markCalendar(ctx, &mark)
	}
	changed := false
	for source, resource := range differences(refresh.Calendar, mark) {
		own, err := t.workspace.AgentWroteSince(ctx, source, resource, refresh.Calendar.At)
		if err != nil || !own {
			return err == nil, err
		}
		changed = true
	}
	if !changed {
		return false, nil
	}
	// The assistant's own changes are no drift, and the person's next one is measured from them.
	return false, t.markCalendar(ctx, &mark)
}

// differences yields the calendar and resource of each event that was added, changed or removed.
func differences(was, now calendarMark) iter.Seq2[string, string] {
	return func(yield func(source, resource string) bool) {
		for _, side := range []calendarMark{was, now} {
			for source, digests := range side.Digests {
				for resource := range digests {
					if was.Digests[source][resource] != now.Digests[source][resource] && !yield(source, resource) {
						return
					}
				}
			}
		}
	}
}

// calendarBeforePlan is read before e writes a plan, so that a change meanwhile counts as drift.
// It is nil when e writes none, or nothing watches for drift.
func (t *turn) calendarBeforePlan(ctx context.Context, v *view, e *entry) (*calendarMark, error) {
	refresh := v.find(process.TodayRefresh)
	if refresh == nil || !refresh.Active || e.key != process.MorningRoutine && e.key != process.TodayRefresh {
		return nil, nil
	}
	mark, err := t.readCalendar(ctx, v, refresh.Calendar)
	return &mark, err
}

func (t *turn) markCalendar(ctx context.Context, mark *calendarMark) error {
	if mark == nil {
		return nil
	}
	_, err := t.update(ctx, process.TodayRefresh, func(s *state) { s.Calendar = *mark })
	return err
}
