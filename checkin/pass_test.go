package checkin_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

func TestAMatchIsToldOnceWithWhy(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.arrive(delay(402))
		require.Len(t, w.Phone.Notices(), 1, "a plain match does not wait for a look")
		notice := w.Phone.Notices()[0]
		assert.Equal(t, "Why you're hearing this: you asked “Tell me if my flight changes”", notice.Why)
		assert.Equal(t, "Your flight NW 402 is delayed.", notice.Note)
		assert.False(t, notice.Silent)

		w.Start()
		w.Advance(7 * day)
		assert.Len(t, w.Phone.Notices(), 1)
		assert.Len(t, w.Judge.Questions(), 1, "a quiet week asks nothing")
		assert.Equal(t, 1, w.order().Told)
		told := w.told(tell.KindMatch)
		require.Len(t, told, 1)
		assert.Equal(t, notice.ID, told[0].ID)
		assert.Equal(t, []string{"phone"}, told[0].Delivered)
	})
}

// thousand has a hundred matches, half of which share no word with the order.
func thousand(n int) sources.Thing {
	switch n % 20 {
	case 0:
		return delay(n)
	case 10:
		return paraphrase(n)
	}
	return noise(n)
}

func TestAThousandMailsAreAllToldOnceThroughAnyTrouble(t *testing.T) {
	limit := func(w world, usd judge.USD) {
		w.set(checkin.SettingsChange{MonthlyLimit: checkin.Removable[judge.USD]{To: &usd}})
	}
	for name, trouble := range map[string]struct{ begin, end func(world) }{
		"none":          {func(world) {}, func(world) {}},
		"model down":    {func(w world) { w.Judge.Fail(judge.ErrUnavailable) }, func(w world) { w.Judge.Fail(nil) }},
		"model rubbish": {func(w world) { w.Judge.Fail(judge.ErrUnreadable) }, func(w world) { w.Judge.Fail(nil) }},
		"channel down":  {func(w world) { w.Phone.Fail(errors.New("down")) }, func(w world) { w.Phone.Fail(nil) }},
		"limit reached": {func(w world) { limit(w, 0.0035) }, func(w world) { limit(w, 20) }},
		"store failing": {func(w world) {
			commits := 0
			w.Store.OnCommit(func(string, []store.Write) checkintest.Fate {
				commits++
				return []checkintest.Fate{checkintest.Lose, checkintest.ApplyAndFail, 0, 0, 0, 0, 0, 0, 0, 0, 0}[commits*commits%23%11]
			})
		}, func(w world) { w.Store.OnCommit(nil) }},
	} {
		t.Run(name, func(t *testing.T) {
			watching(t, func(t *testing.T, w world) {
				trouble.begin(w)
				w.arrive(many(1000, thousand)...)
				w.Advance(6 * time.Hour)
				trouble.end(w)
				w.Advance(time.Hour)

				idsByTitle := map[string]string{}
				for _, n := range w.Phone.Matches() {
					if id, again := idsByTitle[n.Title]; again {
						assert.Equal(t, "store failing", name, "only a failure in the middle of a send may repeat it")
						assert.Equal(t, id, n.ID)
					}
					idsByTitle[n.Title] = n.ID
				}
				assert.Len(t, idsByTitle, 100)
				assert.Len(t, w.told(tell.KindMatch), 100)
				assert.Empty(t, w.told(tell.KindUnchecked))
				assert.Zero(t, w.status().Waiting)
				assert.Equal(t, checkin.StateWatching, w.status().State)
				assert.Less(t, len(w.Judge.Questions()), 1100, "nothing is paid for over and over")
			}, func(h *checkintest.Harness) { h.Judge.Cost = 0.001 })
		})
	}
}

func TestACrashAtEachCommitLosesAndRepeatsNothing(t *testing.T) {
	for _, fate := range []checkintest.Fate{checkintest.Lose, checkintest.ApplyAndFail} {
		for crashAt := 1; crashAt <= 12; crashAt++ {
			t.Run(fmt.Sprint(fate, "/", crashAt), func(t *testing.T) {
				run(t, func(t *testing.T, w world) {
					w.add("Tell me just once if my flight changes")
					commits := 0
					w.Store.OnCommit(func(string, []store.Write) checkintest.Fate {
						switch commits++; {
						case commits < crashAt:
							return checkintest.Succeed
						case commits == crashAt:
							return fate
						}
						return checkintest.Lose
					})
					w.arrive(delay(402))
					w.Stop()
					w.Store.OnCommit(nil)
					w.Start()
					w.Advance(31 * time.Second)

					told := w.told(tell.KindMatch)
					require.Len(t, told, 1)
					require.NotEmpty(t, w.Phone.Notices())
					for _, n := range w.Phone.Notices() {
						assert.Equal(t, told[0].ID, n.ID)
					}
					assert.Equal(t, 1, w.order().Told)
				})
			})
		}
	}
}

func TestTwoEnginesOnOneStoreTellOnce(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.Judge.Script(func(_ context.Context, q judge.Question) (judge.Answer, error) {
			time.Sleep(40 * time.Second) // Longer than a lease that is not renewed.
			return w.Judge.ByRules(q), nil
		})
		second := must(checkin.New(w.Options))
		go func() { assert.NoError(t, second.Run(w.ctx)) }()
		w.arrive(many(30, delay)...)
		w.Advance(time.Hour)
		assert.Len(t, w.Phone.Matches(), 30)
		assert.Len(t, w.Judge.Questions(), 30)
	})
}

func TestTickDoesEverythingThatIsDue(t *testing.T) {
	run(t, func(t *testing.T, w world) {
		w.Stop()
		w.add(flightOrder)
		w.Inbox.Add(many(100, thousand)...)
		require.NoError(t, w.Engine.Tick(w.ctx))
		assert.Len(t, w.Phone.Matches(), 10)

		checks := w.Inbox.Checks()
		require.NoError(t, w.Engine.Tick(w.ctx))
		assert.Equal(t, checks, w.Inbox.Checks(), "nothing is due")

		w.Inbox.Add(delay(402))
		require.NoError(t, w.Me.Wake(w.ctx))
		require.NoError(t, w.Engine.Tick(w.ctx))
		assert.Len(t, w.told(tell.KindMatch), 11)
	})
}

func TestNewsRightAfterALookIsNotKeptWaiting(t *testing.T) {
	var slow atomic.Bool
	var me *checkin.Owner
	other := sourceFunc(func(ctx context.Context, _ sources.Request) (sources.Page, error) {
		if slow.Swap(false) {
			assert.NoError(t, me.Wake(ctx)) // Run finds the look in its way.
			time.Sleep(100 * time.Millisecond)
		}
		return sources.Page{}, nil
	})
	watching(t, func(t *testing.T, w world) {
		w.Settle()
		me = w.Me
		slow.Store(true)
		w.look()
		w.Inbox.Add(delay(1))
		w.Advance(100 * time.Millisecond)
		assert.Len(t, w.told(tell.KindMatch), 1)
	}, withSource(other))
}

func TestOwnersShareNothingAndALongLookYields(t *testing.T) {
	inboxes := map[string]*checkintest.Source{"me": checkintest.NewSource("inbox"), "you": checkintest.NewSource("inbox")}
	phones := map[string]*checkintest.Teller{"me": checkintest.NewTeller("phone"), "you": checkintest.NewTeller("phone")}
	watching(t, func(t *testing.T, w world) {
		must(w.Engine.For("you").AddOrder(w.ctx, flightOrder))
		w.Judge.Script(func(_ context.Context, q judge.Question) (judge.Answer, error) {
			time.Sleep(2 * time.Second)
			return w.Judge.ByRules(q), nil
		})
		inboxes["me"].Add(many(1000, delay)...)
		w.Advance(5 * time.Second)
		inboxes["you"].Add(delay(1))
		w.Advance(6 * time.Second)
		assert.Len(t, phones["you"].Matches(), 1, "with one worker, the flood still lets others through")

		w.Advance(2 * day)
		assert.Len(t, phones["me"].Matches(), 1000)
		assert.Len(t, phones["you"].Notices(), 1)
	}, func(h *checkintest.Harness) {
		h.Options.Workers = 1
		h.Options.Connect = func(_ context.Context, owner string) (checkin.Person, error) {
			return checkin.Person{Sources: []sources.TriggerSource{inboxes[owner]}, Tellers: []tell.Teller{phones[owner]}}, nil
		}
	})
}

func TestRestartsNeitherAddNorPostponeALook(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		next := w.status().NextLook
		for range 10 {
			w.Advance(2 * time.Minute)
			w.Start()
		}
		assert.Equal(t, 1, w.status().Looks)
		w.AdvanceTo(next)
		assert.Equal(t, 2, w.status().Looks)
	})
}

func TestAClockSetBackDoesNotStopTheLooks(t *testing.T) {
	skew := make(chan time.Duration, 1)
	skew <- 365 * day
	watching(t, func(t *testing.T, w world) {
		<-skew
		skew <- 0
		w.Advance(time.Minute)
		w.arrive(paraphrase(1))
		w.Advance(31 * time.Minute)
		assert.Len(t, w.told(tell.KindMatch), 1)
	}, func(h *checkintest.Harness) {
		h.Options.Now = func() time.Time {
			d := <-skew
			skew <- d
			return time.Now().Add(d)
		}
	})
}

func TestListenWakesAnOwnerForTheHostsOwnScheduler(t *testing.T) {
	run(t, func(t *testing.T, w world) {
		w.Stop()
		go w.Me.Listen(w.ctx)
		w.add(flightOrder)
		w.Advance(5 * time.Second)
		require.NoError(t, w.Engine.Tick(w.ctx))
		w.Inbox.Add(delay(402))
		require.NoError(t, w.Engine.Tick(w.ctx))
		assert.Len(t, w.Phone.Matches(), 1)
	})
}

func TestAWatchersWakeOutlastsAnOutageOfTheStore(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.Store.Fail(errors.New("it is down"))
		w.arrive(delay(1))
		w.Advance(2 * time.Minute)
		w.Store.Fail(nil)
		w.Advance(time.Minute)
		assert.Len(t, w.Phone.Matches(), 1)
	}, func(h *checkintest.Harness) { h.Options.PeekEvery = -1 })
}

// damagedFor is a store that cannot read one owner.
type damagedFor struct {
	store.Store
	owner string
}

func (d damagedFor) Read(ctx context.Context, owner string, ranges ...store.Range) ([]store.Record, error) {
	if owner == d.owner {
		return nil, errors.New("a page is damaged")
	}
	return d.Store.Read(ctx, owner, ranges...)
}

func TestAnOwnerWhoCannotBeReadHoldsUpNobodyElse(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.Stop()
		must(w.Engine.For("another").AddOrder(w.ctx, flightOrder))
		w.Options.Store = damagedFor{w.Store, "another"}
		w.Start()
		w.arrive(delay(402))
		assert.Len(t, w.Phone.Matches(), 1)
	})
}
