package spend_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge"
)

// watched lets a test see or fail each commit.
type watched struct {
	store.Store
	before func(owner string, writes []store.Write) error
}

func (w watched) Commit(ctx context.Context, owner string, writes []store.Write) (store.Version, error) {
	if err := w.before(owner, writes); err != nil {
		return 0, err
	}
	return w.Store.Commit(ctx, owner, writes)
}

// race has 24 callers, each with a ledger of its own as if in another
// process, spend 25 cents at a time until refused. It counts the calls.
func race(t *testing.T, o spend.Options, owners int) int64 {
	db := watched{memstore.New(), func(string, []store.Write) error { runtime.Gosched(); return nil }}
	var calls atomic.Int64
	var wg sync.WaitGroup
	for i := range 24 {
		wg.Go(func() {
			l, r := spend.NewLedger(db, o), spend.Request{Owner: fmt.Sprint(i % owners), Worst: 0.25, At: january}
			for {
				reservation, err := l.Allow(t.Context(), r)
				if err != nil {
					assert.ErrorAs(t, err, new(*spend.LimitError))
					return
				}
				calls.Add(1)
				assert.NoError(t, l.Record(t.Context(), reservation, r.Worst, judge.Usage{}))
			}
		})
	}
	wg.Wait()
	return calls.Load()
}

func TestLimitsHoldUnderConcurrency(t *testing.T) {
	assert.EqualValues(t, 80, race(t, spend.Options{}, 1))
	assert.EqualValues(t, 80, race(t, spend.Options{HostLimit: 1000}, 1))
	assert.EqualValues(t, 400, race(t, spend.Options{HostLimit: 100}, 24))
}

func TestCallersSpreadOverTheHostsRecords(t *testing.T) {
	written := map[string]int{}
	l := spend.NewLedger(watched{memstore.New(), func(owner string, writes []store.Write) error {
		for _, w := range writes {
			if owner == store.HostOwner {
				written[w.Key]++
			}
		}
		return nil
	}}, spend.Options{HostLimit: 1000})
	for range 400 {
		pay(t, l, request(0.01))
	}
	require.NotEmpty(t, written)
	for key, count := range written {
		assert.Less(t, count, 80, key)
	}
}

func TestTheHostsBill(t *testing.T) {
	db := memstore.New()
	l := spend.NewLedger(db, spend.Options{HostLimit: 10})
	chat := spend.Request{Owner: "you", Worst: 9, Reactive: true, At: january}
	reservation, err := l.Allow(t.Context(), chat)
	require.NoError(t, err)

	limit := refusal(t, l, request(2))
	assert.True(t, limit.Host)
	assert.NotContains(t, limit.Error(), "$")
	assert.Empty(t, report(t, l, january).Months[0].ByKey, "a refusal is not charged")

	for range 2 {
		require.NoError(t, l.Record(t.Context(), reservation, 6, judge.Usage{}))
	}
	refusal(t, l, chat)
	pay(t, l, request(3))
	refusal(t, spend.NewLedger(db, spend.Options{HostLimit: 9}), request(0.001))
	pay(t, l, request(1))
	refusal(t, l, request(0.001))
	pay(t, l, request(0))
	pay(t, l, requestAt(10, january.AddDate(0, 1, 0)))
}

func TestACostAboveItsReservationStopsEveryone(t *testing.T) {
	l := newLedger(spend.Options{HostLimit: 10})
	reservation, err := l.Allow(t.Context(), request(0.01))
	require.NoError(t, err)
	require.NoError(t, l.Record(t.Context(), reservation, 10, judge.Usage{}))
	assert.True(t, refusal(t, l, spend.Request{Owner: "you", Worst: 0.01, At: january}).Host)
}

func TestAFailingStoreAllowsNothingAndReturnsTheHostsShare(t *testing.T) {
	down := errors.New("the store is down")
	l := spend.NewLedger(watched{memstore.New(), func(owner string, _ []store.Write) error {
		if owner == "me" {
			return down
		}
		return nil
	}}, spend.Options{HostLimit: 10})
	_, err := l.Allow(t.Context(), request(10))
	require.ErrorIs(t, err, down)
	pay(t, l, spend.Request{Owner: "you", Worst: 10, At: january})
}
