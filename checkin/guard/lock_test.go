package guard_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
)

// node is one process's connection to a shared store.
type node struct {
	store.Store
	down atomic.Bool
}

func (n *node) Commit(ctx context.Context, owner string, writes []store.Write) (store.Version, error) {
	if n.down.Load() {
		return 0, errors.New("no route to the database")
	}
	return n.Store.Commit(ctx, owner, writes)
}

type opened struct {
	store.Store
	opening string
}

func (o opened) Opening() string { return o.opening }

func nothing(context.Context) error { return nil }

func TestALockHasOneHolderHoweverLongTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options, start := guard.Options{Store: memstore.New()}, time.Now()
		var holders atomic.Int64
		var wg sync.WaitGroup
		for range 3 {
			p := person(t, options, "anna")
			wg.Go(func() {
				assert.NoError(t, p.WithLock(t.Context(), "today.md", func(ctx context.Context) error {
					assert.EqualValues(t, 1, holders.Add(1))
					defer holders.Add(-1)
					time.Sleep(time.Minute)
					return p.WithLock(ctx, "journal.md", nothing)
				}))
			})
		}
		wg.Wait()
		assert.WithinDuration(t, start.Add(3*time.Minute), time.Now(), time.Second)
	})
}

func TestACutOffHolderStopsBeforeTheNextStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := memstore.New()
		first := &node{Store: shared}
		var stopped atomic.Bool
		go func() {
			err := person(t, guard.Options{Store: first}, "anna").WithLock(t.Context(), "doc", func(ctx context.Context) error {
				first.down.Store(true)
				<-ctx.Done()
				stopped.Store(true)
				return nil
			})
			assert.ErrorIs(t, err, guard.ErrLockLost)
		}()
		synctest.Wait()

		second := person(t, guard.Options{Store: shared}, "anna")
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, second.WithLock(impatient, "doc", nothing), context.DeadlineExceeded)
		assert.NoError(t, second.WithLock(t.Context(), "doc", nothing))
		assert.True(t, stopped.Load())
	})
}

func TestALockFromAnEarlierOpeningDelaysNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, start := memstore.New(), time.Now()
		crashed := &node{Store: shared}
		assert.NoError(t, person(t, guard.Options{Store: opened{crashed, "1"}}, "anna").WithLock(t.Context(), "doc", func(context.Context) error {
			crashed.down.Store(true)
			return nil
		}))
		assert.NoError(t, person(t, guard.Options{Store: opened{shared, "2"}}, "anna").WithLock(t.Context(), "doc", nothing))
		assert.Zero(t, time.Since(start))
	})
}
