package storetest

import (
	"context"
	"strings"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/checkin/store"
)

func conditions(s subject) {
	for _, op := range []store.Op{store.Put, store.Delete, store.Check} {
		try := func(condition store.Version) error {
			_, err := s.Commit(s.Context(), owner, []store.Write{{Op: op, Key: "k", If: condition}})
			return err
		}
		stale, current := s.commit(put("k", "")), s.commit(put("k", ""))
		assert.ErrorIs(s, try(stale), store.ErrConflict)
		assert.ErrorIs(s, try(store.Absent), store.ErrConflict)
		assert.NoError(s, try(current))
		assert.NoError(s, try(store.Any))

		s.commit(remove("k"))
		assert.ErrorIs(s, try(current), store.ErrConflict)
		assert.NoError(s, try(store.Absent))
	}
}

func conflictChangesNothing(s subject) {
	s.commit(putDue("a", noon()), put("b", "old"), put("z", ""))
	before := s.read(store.Prefix(""))
	_, err := s.Commit(s.Context(), owner, []store.Write{remove("a"), put("b", "new"), put("c", ""), {Key: "z", If: store.Absent}})
	assert.ErrorIs(s, err, store.ErrConflict)
	assert.Equal(s, before, s.read(store.Prefix("")))
	assert.Len(s, s.due(noon(), store.Due{}, 9), 1)
}

func checkChangesNothing(s subject) {
	version := s.commit(putDue("a", noon()))
	before := s.read(store.Prefix(""))
	s.commit(store.Write{Op: store.Check, Key: "a", If: version}, store.Write{Op: store.Check, Key: "b", If: store.Absent})
	s.commit()
	assert.Equal(s, before, s.read(store.Prefix("")))
	assert.Len(s, s.due(noon(), store.Due{}, 9), 1)
}

func versionsDiffer(s subject) {
	seen := map[store.Version]bool{}
	for range 3 {
		seen[s.commit(put("k", "same"))] = true
		seen[s.commit(put("k", "same"))] = true
		s.commit(remove("k"))
	}
	assert.Len(s, seen, 6)
}

func malformedRefused(s subject) {
	for _, key := range []string{"", "good", "a\x00b", "\xff", strings.Repeat("k", 1025)} {
		_, err := s.Commit(s.Context(), owner, []store.Write{put("good", ""), put(key, "")})
		assert.Error(s, err, "key %q", key)
		assert.NotErrorIs(s, err, store.ErrConflict)
	}
	for _, owner := range []string{"", "anna\x00", "\xff", strings.Repeat("o", 201)} {
		_, err := s.Commit(s.Context(), owner, []store.Write{put("good", "")})
		assert.Error(s, err, "owner %q", owner)
	}
	assert.Empty(s, s.read(store.Prefix("")))
}

func cancellation(s subject) {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	_, commitErr := s.Commit(ctx, owner, []store.Write{put("k", "")})
	_, readErr := s.Read(ctx, owner, store.Key("k"))
	_, dueErr := s.Due(ctx, noon(), store.Due{}, 1)
	_, ownersErr := s.Owners(ctx, "", 1)
	for _, err := range []error{commitErr, readErr, dueErr, ownersErr} {
		assert.ErrorIs(s, err, context.Canceled)
	}
	assert.Empty(s, s.read(store.Key("k")))
}
