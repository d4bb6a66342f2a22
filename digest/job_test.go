package digest_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/digest"
)

// nights lists when the nightly runs were, oldest first, on the person's clock.
func (w *world) nights() (times []string) {
	for _, run := range w.runs() {
		if run.Nightly {
			times = append([]string{run.At.In(w.Person.Zone).Format("Jan 2 15:04")}, times...)
		}
	}
	return times
}

func TestTheNightAndNoonAreThePersons(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea", "Likes tea")
		w.until(11, 59)
		assert.Equal(t, []string{"Jan 4 02:00"}, w.nights())
		assert.Equal(t, "While you slept", w.note().Title)
		w.until(12, 0)
		assert.Equal(t, "Since you last looked", w.note().Title)
	}, inZone(t, "Asia/Tokyo"))
}

func TestANightOnWhichClocksChangeRunsOnce(t *testing.T) {
	for month, want := range map[time.Month][]string{
		time.March:   {"Mar 25 02:00", "Mar 26 03:00", "Mar 27 02:00"},
		time.October: {"Oct 28 02:00", "Oct 29 02:00", "Oct 30 02:00"},
	} {
		eve := ok(time.Parse("2006 Jan 2 15:04", "2000 "+want[0])).Add(-day / 2)
		require.Equal(t, month, eve.Month())
		run(t, func(t *testing.T, w *world) {
			w.remember("Likes tea")
			w.Advance(3 * day)
			assert.Equal(t, want, w.nights())
		}, inZone(t, "Europe/Berlin"), func(h *checkintest.Harness, _ *digest.Options) { h.AdvanceTo(eve) })
	}
}

func TestMissedNightsAreCaughtUpOnce(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea")
		w.Stop()
		w.Advance(3 * day)
		w.Start()
		w.Advance(time.Hour)
		w.Start()
		w.Advance(day)
		assert.Equal(t, []string{"Jan 6 12:00", "Jan 7 02:00"}, w.nights())
	})
}

func TestAChangeOfZoneBringsNoNightTwice(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea")
		w.until(3, 0)
		w.Stop()
		w.Person.Zone = ok(time.LoadLocation("America/New_York"))
		w.Start()
		w.Advance(30 * time.Hour)
		assert.Equal(t, []string{"Jan 3 21:00", "Jan 5 02:00"}, w.nights())
	})
}

func TestAFirstMemoryInTheNightIsTidiedThatNight(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.until(3, 0)
		w.remember("Likes tea")
		w.Advance(day)
		assert.Equal(t, []string{"Jan 4 03:10", "Jan 5 02:00"}, w.nights())
	})
}

func TestTheNightWaitsForABusyChatAndIgnoresARequestedRun(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea")
		w.until(21, 0)
		w.tidy()
		chat := digest.Conversation{ID: "a", Working: true, Messages: []digest.Message{user("Sort the photos")}}
		w.handOver(chat)
		w.until(3, 1)
		chat.Working = false
		w.handOver(chat)
		w.until(12, 0)
		assert.Equal(t, []string{"Jan 4 03:10"}, w.nights())
	})
}

func TestTheHostCanSayThatItIsBusy(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea")
		w.Advance(day)
		assert.Equal(t, []string{"Jan 4 04:00"}, w.nights())
	}, func(_ *checkintest.Harness, opts *digest.Options) {
		opts.Busy = func(context.Context, string) bool { return time.Now().UTC().Hour() < 4 }
	})
}

func TestAClockThatWasFarAheadStopsNoNight(t *testing.T) {
	var ahead atomic.Int64
	ahead.Store(int64(5000 * day))
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea")
		w.Advance(day)
		ahead.Store(0)
		w.Advance(3 * day)
		assert.Contains(t, w.nights(), "Jan 7 02:00")
	}, func(h *checkintest.Harness, _ *digest.Options) {
		h.Options.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
}

func TestASavedOffIsRespected(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		assert.Equal(t, digest.Settings{TidyUp: true, Learning: true}, ok(w.me().Settings(t.Context())))
		w.remember("Likes tea")
		w.set(digest.SettingsChange{TidyUp: new(false)})
		w.Start()
		w.Advance(2 * day)
		w.set(digest.SettingsChange{TidyUp: new(true)})
		w.Advance(day)
		assert.Equal(t, []string{"Jan 6 02:00"}, w.nights())
	})
}

func TestNothingIsDueWithoutMemoriesOrChats(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		next := func() time.Time { return ok(w.digest.Next(t.Context(), w.Me.Workspace(w.digest.Name()))) }
		assert.Zero(t, next())
		tea := w.remember("Likes tea")
		assert.NotZero(t, next())
		require.NoError(t, w.me().Forget(t.Context(), tea.ID))
		w.Advance(day)
		assert.Zero(t, next())
	})
}
