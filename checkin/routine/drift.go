package routine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/judge/process"
)

// driftInterval is how often today's calendar is compared with the one that was planned for.
const driftInterval = 15 * time.Minute

// calendarMark is one agent day's events, as a digest for each calendar that has any.
type calendarMark struct {
	Date    time.Time         `json:"date,omitzero"`
	Digests map[string]string `json:"digests,omitempty"`
}

// readCalendar takes a calendar that cannot be read to be as it was, since an outage is no drift.
func (t *turn) readCalendar(ctx context.Context, v *view, was calendarMark) (calendarMark, error) {
	today := v.settings.agentDay(v.now, 0)
	// An all-day event starts at midnight, before the agent day does.
	midnight := checkin.At(0, 0).On(today.From, 0)
	agenda, err := t.owner.Agenda(ctx, midnight, today.To)
	events := map[string][]string{}
	for _, event := range agenda.Events {
		if event.AllDay && dateOf(event.Start).Equal(v.date()) || !event.AllDay && !event.Start.Before(today.From) {
			events[event.Source] = append(events[event.Source], fmt.Sprint(event.Start.Unix(), event.End.Unix(), " ", event.Title))
		}
	}
	mark := calendarMark{v.date(), map[string]string{}}
	for source, list := range events {
		slices.Sort(list)
		mark.Digests[source] = ids.Hash(list...)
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
	return !maps.Equal(refresh.Calendar.Digests, mark.Digests), nil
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
