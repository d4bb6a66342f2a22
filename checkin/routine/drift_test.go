package routine_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/sources"
)

// calendar is a source with an agenda.
type calendar struct {
	*checkintest.Source
	events atomic.Pointer[[]sources.Event]
}

func (c *calendar) set(events ...sources.Event) { c.events.Store(&events) }

func (c *calendar) Events(ctx context.Context, w sources.Window) ([]sources.Event, error) {
	if _, err := c.Between(ctx, w); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(*c.events.Load()), func(e sources.Event) bool { return e.Start.Before(w.From) || !e.Start.Before(w.To) }), nil
}

func TestTheTodayRefreshFiresOnDrift(t *testing.T) {
	c := &calendar{Source: checkintest.NewSource("calendar")}
	dentist := func(day, hour int) sources.Event {
		return sources.Event{Title: "Dentist", Start: january(day, hour, 0)}
	}
	c.set(dentist(4, 15))
	run(t, func(t *testing.T, w *world) {
		w.turnOn(morning, refresh)
		w.until(4, 5, 0)
		c.set(dentist(4, 16))
		w.until(4, 9, 0)
		assert.Equal(t, []string{"Tue 07:00"}, w.times(refresh), "it moved after the plan was written")
		assert.Equal(t, routine.OnDrift, w.status(refresh).LastRun.Trigger)

		c.set(dentist(4, 16), dentist(5, 9), sources.Event{Title: "Holiday", Start: january(5, 0, 0), AllDay: true})
		w.until(4, 10, 0)
		c.Fail(errDown)
		w.until(4, 11, 0)
		c.Fail(nil)
		w.downUntil(4, 14, 0)
		assert.Len(t, w.calls(refresh), 1, "tomorrow, an outage and downtime are no drift")

		c.set()
		w.until(5, 12, 0)
		assert.Equal(t, []string{"Tue 07:00", "Tue 14:15"}, w.times(refresh))
		assert.Equal(t, []routine.Outcome{routine.Done, routine.Done}, w.outcomes(refresh))
	}, func(w *world) { w.Person.Sources = append(w.Person.Sources, c) })
}

func TestTheAssistantsOwnCalendarEditIsNoDrift(t *testing.T) {
	c := &calendar{Source: checkintest.NewSource("calendar")}
	c.set()
	run(t, func(t *testing.T, w *world) {
		w.turnOn(morning, refresh)
		w.until(4, 9, 5)
		require.NoError(t, w.Me.ExpectAgentWrite(t.Context(), checkin.AgentWrite{Source: "calendar", Resource: "focus"}))
		c.set(sources.Event{Title: "Focus", Start: january(4, 15, 0), Resource: "focus"})
		w.until(4, 10, 5)
		assert.Empty(t, w.calls(refresh))

		c.set(sources.Event{Title: "Focus", Start: january(4, 16, 0), Resource: "focus"})
		w.until(4, 11, 0)
		assert.Equal(t, []string{"Tue 10:15"}, w.times(refresh))
	}, func(w *world) { w.Person.Sources = append(w.Person.Sources, c) })
}
