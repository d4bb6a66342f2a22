package routine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/sources"
)

func titles(report routine.Report) (list []string) {
	for _, source := range report.Sources {
		for _, thing := range source.Things {
			list = append(list, thing.Title)
		}
	}
	return list
}

func TestThePrePassFetchesEachRoutinesWindow(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		for title, ago := range map[string]time.Duration{"week": 100 * time.Hour, "yesterday": 20 * time.Hour, "today": 3 * time.Hour, "hour": time.Minute, "old": 300 * time.Hour} {
			w.Inbox.Add(sources.Thing{Title: title, At: time.Now().Add(-ago)})
		}
		w.runNow(hourly)
		w.runNow(evening)
		w.runNow(morning)
		w.runNow(weekly)
		w.runNow(monthly)
		for key, want := range map[process.Key][]string{
			triage: {"hour"}, evening: {"hour", "today"}, plan: {"hour", "today", "yesterday"},
			weekly: {"hour", "today", "yesterday", "week"}, monthly: nil,
		} {
			in := w.calls(key)[0]
			assert.ElementsMatch(t, want, titles(in.Fetch), key)
			assert.Len(t, in.Observations, min(len(want), 1), "each thing is pending once")
		}
		assert.Len(t, w.calls(monthly)[0].Earlier, 4)
	})
}

func TestAFreshPrePassIsReused(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Inbox.Add(checkintest.Mail("Ann", "Lunch", "At one?"))
		w.answer(evening, returning(routine.Result{}, errDown))
		w.turnOn(evening)
		w.until(3, 18, 6)
		var reused []bool
		for _, in := range w.calls(evening) {
			reused = append(reused, in.Fetch.Reused)
			assert.Equal(t, []string{"Lunch"}, titles(in.Fetch))
		}
		assert.Equal(t, []bool{false, true, false}, reused)
	})
}

func TestASourceThatFailedIsNamedAndReadLater(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(hourly)
		w.until(3, 13, 10)
		w.Inbox.Add(checkintest.Mail("Ann", "Lunch", "At one?"))
		w.Inbox.Fail(errDown)
		w.until(3, 16, 0)
		assert.Equal(t, []checkin.Failure{{Name: "inbox", Reason: errDown.Error()}}, w.status(hourly).LastRun.FailedSources)
		w.Inbox.Fail(nil)
		w.until(3, 17, 0)
		assert.Equal(t, []string{"Lunch"}, titles(w.calls(triage)[0].Fetch))
	})
}
