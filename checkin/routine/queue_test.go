package routine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/tell"
)

func escalating(ids ...string) routine.Func { return returning(routine.Result{Escalate: ids}, nil) }

func TestTheHourlyCheckCallsNothingWhileNothingIsPending(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(hourly)
		_, err := w.Me.Observe(t.Context(), checkin.Observation{Source: "notes", Actor: checkin.ActorAgent, Payload: json.RawMessage(`1`)})
		require.NoError(t, err)
		w.until(4, 12, 0)
		w.runNow(hourly)
		assert.Empty(t, w.inputs)
		assert.Len(t, w.heard, 17)
		assert.Equal(t, []routine.Outcome{routine.Idle}, w.outcomes(hourly))
	})
}

func TestTheTriageLogsOrEscalates(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(hourly)
		w.observe(1)
		w.until(3, 13, 0)
		assert.Equal(t, "Result of "+string(triage), w.status(hourly).LastRun.Text)
		assert.Empty(t, w.pending())
		assert.Empty(t, w.calls(hourly))

		dull, urgent := w.observe(2), w.observe(3)
		w.answer(triage, escalating(urgent))
		w.answer(hourly, returning(routine.Result{}, errDown))
		w.until(3, 14, 0)
		assert.ElementsMatch(t, []string{dull, urgent}, w.pending(), "nothing is consumed by a run that failed")

		late := w.observe(4)
		w.answer(hourly, nil)
		w.until(3, 14, 1)
		assert.Len(t, w.calls(triage), 2, "its decision stands for the retry")
		given := w.calls(hourly)[1].Observations
		require.Len(t, given, 1)
		assert.Equal(t, urgent, given[0].ID)
		assert.Equal(t, []string{late}, w.pending())
		assert.Equal(t, []routine.Outcome{routine.Logged, routine.Done}, w.outcomes(hourly))
		assert.Len(t, w.told(tell.KindReport), 1, "what is logged is not told")
	})
}

func TestARunConsumesOnlyWhatItWasGivenAndRead(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		for n := range 510 {
			w.observe(n)
		}
		all := w.pending()
		var during string
		w.answer(hourly, func(_ context.Context, in routine.Input) (routine.Result, error) {
			time.Sleep(time.Second)
			during = w.observe(-1)
			return routine.Result{Unread: []string{in.Observations[0].ID}}, nil
		})
		assert.Equal(t, routine.Quiet, w.runNow(hourly).Outcome)
		assert.Equal(t, slices.Concat(all[:1], all[500:], []string{during}), w.pending())
	}, func(w *world) { w.opts.Work.Triage = nil })
}

func TestARunIsGivenAboutAMegabyte(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		for n := range 5 {
			payload := fmt.Sprintf(`"%d%s"`, n, strings.Repeat("x", 400_000))
			_, err := w.Me.Observe(t.Context(), checkin.Observation{Source: "app", Payload: json.RawMessage(payload)})
			require.NoError(t, err)
		}
		w.runNow(evening)
		assert.Len(t, w.pending(), 2)
	})
}

func TestOtherRoutinesLeaveTheQueueToTheHourlyCheck(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(hourly)
		key, id := w.add("plants", "30 12 * * *"), w.observe(1)
		w.until(3, 12, 30)
		assert.Len(t, w.calls(key)[0].Observations, 1)
		assert.Equal(t, []string{id}, w.pending())
	})
}

func TestAPlaceInTheQueueIsHeldOnlyWhileNeeded(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		_, err := w.Me.AddOrder(t.Context(), "Tell me if my flight changes")
		require.NoError(t, err)
		mail := func(subject string) {
			w.Settle()
			w.Inbox.Add(checkintest.Mail("Ann", subject, "Hello"))
			w.Advance(time.Minute)
		}
		mail("while off")
		assert.Empty(t, w.pending())
		w.turnOn(hourly)
		mail("while on")
		assert.Len(t, w.pending(), 1)
		w.change(hourly, routine.Change{On: new(false)})
		assert.Empty(t, w.pending())
	})
}
