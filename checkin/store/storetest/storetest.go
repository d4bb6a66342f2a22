// Package storetest checks that a [store.Store] keeps the promises that the library relies on.
package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/store"
)

// Run runs one subtest for each promise. newStore returns an empty store, and
// releases it with t.Cleanup.
func Run(t *testing.T, newStore func(t *testing.T) store.Store) {
	promises := []struct {
		name  string
		check func(subject)
	}{
		{"a record reads back as written", readsBack},
		{"the caller owns its bytes", callerOwnsBytes},
		{"keys are ordered byte by byte", byteOrder},
		{"ranges are inclusive, limited and read in turn", ranges},
		{"owners are kept apart", ownersApart},
		{"owners are listed in pages", ownersListed},
		{"conditions decide a commit", conditions},
		{"a conflict changes nothing", conflictChangesNothing},
		{"a check changes nothing", checkChangesNothing},
		{"a version is never reused", versionsDiffer},
		{"a malformed commit is refused whole", malformedRefused},
		{"large commits and reads work", large},
		{"due records are listed in order and in pages", dueListed},
		{"a due time follows its record", dueFollowsRecord},
		{"a cancelled call fails and changes nothing", cancellation},
		{"no update is lost", noLostUpdates},
		{"one of many creators wins", oneCreatorWins},
		{"checks prevent write skew", noWriteSkew},
		{"keys in any order never deadlock", noDeadlocks},
		{"a read sees one snapshot", snapshotReads},
		{"a conflict does not fail other commits", conflictsAreSeparate},
		{"a commit cancelled midway is whole or absent", cancelledMidway},
	}
	for _, promise := range promises {
		t.Run(promise.name, func(t *testing.T) { promise.check(subject{t, newStore(t)}) })
	}
}

const owner = "anna"

// subject is the store under test. Its helpers stop the test on an error, so
// other goroutines call the store itself.
type subject struct {
	*testing.T
	store.Store
}

func put(key, value string) store.Write {
	return store.Write{Key: key, If: store.Any, Value: []byte(value)}
}

func putDue(key string, due time.Time) store.Write {
	return store.Write{Key: key, If: store.Any, Due: due}
}

func remove(key string) store.Write { return store.Write{Op: store.Delete, Key: key, If: store.Any} }

func (s subject) commit(writes ...store.Write) store.Version { return s.commitAs(owner, writes...) }

func (s subject) commitAs(owner string, writes ...store.Write) store.Version {
	s.Helper()
	version, err := s.Commit(s.Context(), owner, writes)
	require.NoError(s, err)
	return version
}

func (s subject) read(ranges ...store.Range) []store.Record {
	s.Helper()
	found, err := s.Read(s.Context(), owner, ranges...)
	require.NoError(s, err)
	return found
}

func (s subject) get(key string) store.Record {
	s.Helper()
	found := s.read(store.Key(key))
	require.Len(s, found, 1)
	return found[0]
}

func (s subject) keys(ranges ...store.Range) (keys []string) {
	s.Helper()
	for _, r := range s.read(ranges...) {
		keys = append(keys, r.Key)
	}
	return keys
}
