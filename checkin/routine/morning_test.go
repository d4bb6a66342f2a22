package routine_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/tell"
)

func TestTheMorningsStages(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(morning)
		w.until(4, 9, 0)
		w.runNow(morning)
		assert.Empty(t, w.calls(journal), "a first day has no yesterday")
		assert.True(t, w.calls(plan)[1].First)

		// Each stage waits for the other, so they must run side by side.
		meet := make(chan struct{})
		w.answer(plan, func(context.Context, routine.Input) (routine.Result, error) {
			meet <- struct{}{}
			return routine.Result{Text: "Wednesday's plan"}, nil
		})
		w.answer(journal, func(context.Context, routine.Input) (routine.Result, error) {
			<-meet
			return routine.Result{}, errDown
		})
		w.until(5, 4, 0)
		assert.Contains(t, w.told(tell.KindReport), "Morning routine: Wednesday's plan", "the plan does not wait for the journal")
		w.runNow(refresh)
		assert.Equal(t, "Wednesday's plan", w.calls(refresh)[0].Earlier[0].Text)
		w.answer(journal, nil)
		w.restart()
		w.until(5, 5, 0)

		assert.Equal(t, []string{"Tue 04:00", "Tue 09:00", "Wed 04:00"}, w.times(plan))
		assert.Equal(t, []string{"Wed 04:00", "Wed 04:01"}, w.times(journal))
		assert.Len(t, w.told(tell.KindReport), 3)
		last := w.status(morning).LastRun
		assert.Equal(t, []string{"done", "Wednesday's plan", "Result of " + string(journal)}, []string{string(last.Outcome), last.Text, last.Journal})
		in := w.calls(journal)[1]
		assert.False(t, in.First)
		assert.True(t, in.Earlier[0].At.Equal(january(4, 4, 0)), "yesterday's plan")
	})
}

func TestAJournalIsNotRedoneWhenThePlanFails(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(morning)
		w.until(4, 9, 0)
		w.answer(plan, returning(routine.Result{}, errDown))
		w.until(5, 9, 0)
		assert.Len(t, w.calls(journal), 1)
		assert.Equal(t, routine.Failed, w.status(morning).LastRun.Outcome)
		assert.NotEmpty(t, w.status(morning).LastRun.Journal)
	})
}
