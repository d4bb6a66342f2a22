package checkin_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/tell"
)

// aYearAhead runs the engine on a clock that is wrong until mend is called.
func aYearAhead(t *testing.T, test func(t *testing.T, w world, mend func()), setUp ...func(*checkintest.Harness)) {
	t.Helper()
	var skew atomic.Int64
	skew.Store(int64(365 * day))
	wrong := func(h *checkintest.Harness) {
		h.Options.Now = func() time.Time { return time.Now().Add(time.Duration(skew.Load())) }
	}
	watching(t, func(t *testing.T, w world) { test(t, w, func() { skew.Store(0) }) }, append(setUp, wrong)...)
}

func assertLooksGoOn(t *testing.T, w world) {
	t.Helper()
	w.Advance(time.Minute)
	w.arrive(paraphrase(1))
	w.Advance(31 * time.Minute)
	assert.Len(t, w.told(tell.KindMatch), 1)
}

func TestAClockSetBackDuringAPassDoesNotStopTheLooks(t *testing.T) {
	aYearAhead(t, func(t *testing.T, w world, mend func()) {
		w.Judge.Script(func(_ context.Context, q judge.Question) (judge.Answer, error) {
			mend()
			return w.Judge.ByRules(q), nil
		})
		w.arrive(noise(1))
		w.Advance(31 * time.Minute)
		assertLooksGoOn(t, w)
	})
}

func TestAClockSetBackWhileConnectFailsDoesNotStopTheLooks(t *testing.T) {
	var down atomic.Bool
	aYearAhead(t, func(t *testing.T, w world, mend func()) {
		down.Store(true)
		mend()
		w.Advance(time.Minute)
		down.Store(false)
		assertLooksGoOn(t, w)
	}, func(h *checkintest.Harness) {
		h.Options.Connect = func(context.Context, string) (checkin.Person, error) {
			if down.Load() {
				return checkin.Person{}, errors.New("the accounts are down")
			}
			return h.Person, nil
		}
	})
}

func TestAClockSetBackBetweenProcessesDoesNotStopTheTicks(t *testing.T) {
	aYearAhead(t, func(t *testing.T, w world, mend func()) {
		w.Stop()
		mend()
		w.arrive(delay(1))
		require.NoError(t, must(checkin.New(w.Options)).Tick(w.ctx))
		assert.Len(t, w.told(tell.KindMatch), 1)
	})
}

func TestASourceThatBrokeUnderAWrongClockIsStillReported(t *testing.T) {
	aYearAhead(t, func(t *testing.T, w world, mend func()) {
		w.Inbox.Fail(errors.New("the server is down"))
		w.look()
		mend()
		w.Advance(3 * time.Hour)
		assert.Len(t, w.alerts(), 1)
	})
}
