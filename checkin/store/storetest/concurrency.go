package storetest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/store"
)

const (
	workers = 8
	rounds  = 10
)

// inRounds starts all the workers together, once for each round.
func inRounds(work func(round, worker int)) {
	for round := range rounds {
		var wg sync.WaitGroup
		for worker := range workers {
			wg.Go(func() { work(round, worker) })
		}
		wg.Wait()
	}
}

// wins reports whether a commit went through. It may only fail with a conflict.
func (s subject) wins(writes ...store.Write) bool {
	_, err := s.Commit(s.Context(), owner, writes)
	if !errors.Is(err, store.ErrConflict) {
		assert.NoError(s, err)
	}
	return err == nil
}

func noLostUpdates(s subject) {
	s.commit(put("tally", ""))
	inRounds(func(_, _ int) {
		for !s.Failed() {
			found, err := s.Read(s.Context(), owner, store.Key("tally"))
			if !assert.NoError(s, err) || !assert.Len(s, found, 1) ||
				s.wins(store.Write{Key: "tally", If: found[0].Version, Value: append(found[0].Value, '|')}) {
				return
			}
		}
	})
	assert.Len(s, s.get("tally").Value, workers*rounds)
}

func oneCreatorWins(s subject) {
	var winners atomic.Int64
	inRounds(func(round, _ int) {
		if s.wins(store.Write{Key: strconv.Itoa(round), If: store.Absent}) {
			winners.Add(1)
		}
	})
	assert.EqualValues(s, rounds, winners.Load())
}

// Each worker writes its own key provided that no other has. Odd rounds start from
// stored records and even ones from none.
func noWriteSkew(s subject) {
	key := func(round, worker int) string { return strconv.Itoa(round*workers + worker) }
	var start [rounds]store.Version
	for round := 1; round < rounds; round += 2 {
		var writes []store.Write
		for worker := range workers {
			writes = append(writes, put(key(round, worker), ""))
		}
		start[round] = s.commit(writes...)
	}
	var winners atomic.Int64
	inRounds(func(round, worker int) {
		writes := make([]store.Write, workers)
		for other := range writes {
			writes[other] = store.Write{Op: store.Check, Key: key(round, other), If: start[round]}
		}
		writes[worker].Op = store.Put
		if s.wins(writes...) {
			winners.Add(1)
		}
	})
	assert.EqualValues(s, rounds, winners.Load())
}

func noDeadlocks(s subject) {
	inRounds(func(_, worker int) {
		writes := []store.Write{put("a", ""), remove("b"), put("c", ""), put("d", "")}
		if worker%2 == 1 {
			slices.Reverse(writes)
		}
		assert.True(s, s.wins(writes...))
	})
}

func snapshotReads(s subject) {
	s.commit(put("a", ""), put("z", ""))
	keys := slices.Repeat([]store.Range{store.Key("a"), store.Key("z")}, 25)
	inRounds(func(_, worker int) {
		if worker%2 == 0 {
			assert.True(s, s.wins(put("a", ""), put("z", "")))
			return
		}
		found, err := s.Read(s.Context(), owner, keys...)
		assert.NoError(s, err)
		assert.Len(s, slices.CompactFunc(found, func(a, b store.Record) bool { return a.Version == b.Version }), 1)
	})
}

func conflictsAreSeparate(s subject) {
	s.commit(put("taken", ""))
	inRounds(func(round, worker int) {
		writes := []store.Write{put("k/"+strconv.Itoa(round*workers+worker), "")}
		doomed := worker%2 == 0
		if doomed {
			writes = append(writes, store.Write{Key: "taken", If: store.Absent})
		}
		assert.Equal(s, !doomed, s.wins(writes...))
	})
	assert.Len(s, s.read(store.Prefix("k/")), workers*rounds/2)
}

func cancelledMidway(s subject) {
	var acknowledged [workers * rounds]bool
	inRounds(func(round, worker int) {
		ctx, cancel := context.WithTimeout(s.Context(), time.Duration(worker*worker)*50*time.Microsecond)
		defer cancel()
		n := round*workers + worker
		_, err := s.Commit(ctx, owner, []store.Write{put(strconv.Itoa(n)+"/a", ""), put(strconv.Itoa(n)+"/b", "")})
		acknowledged[n] = err == nil
	})
	for n, ok := range acknowledged {
		found := len(s.read(store.Prefix(strconv.Itoa(n) + "/")))
		require.True(s, found == 2 || found == 0 && !ok, "commit %d left %d of 2 records", n, found)
	}
	s.commit(put("still works", ""))
}
