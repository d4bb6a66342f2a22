package store_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func filled(t *testing.T) store.Store {
	s := memstore.New()
	var writes []store.Write
	for i := range 450 {
		w := store.Write{Key: fmt.Sprint("k/", i), Value: fmt.Append(nil, i)}
		if i%150 == 0 {
			w.Due = noon.Add(-time.Duration(i) * time.Second)
		}
		writes = append(writes, w)
	}
	for _, owner := range []string{"anna", "ben"} {
		_, err := s.Commit(t.Context(), owner, writes)
		require.NoError(t, err)
	}
	return s
}

func contents(t *testing.T, s store.Store, owner string) []store.Record {
	found, err := s.Read(t.Context(), owner, store.Prefix(""))
	require.NoError(t, err)
	for i := range found {
		found[i].Version = 0
	}
	return found
}

func annaIsDue(t *testing.T, s store.Store) bool {
	due, err := s.Due(t.Context(), noon, store.Due{}, 1)
	require.NoError(t, err)
	return len(due) > 0 && due[0].Owner == "anna"
}

// hooked lets a test stand in the way of each commit.
type hooked struct {
	store.Store
	around func(commit func() error) error
}

func (h hooked) Commit(ctx context.Context, owner string, writes []store.Write) (v store.Version, err error) {
	err = h.around(func() (err error) {
		v, err = h.Store.Commit(ctx, owner, writes)
		return err
	})
	return v, err
}

func TestMoveSurvivesAFailureAtEveryCommit(t *testing.T) {
	want := contents(t, filled(t), "anna")
	for _, applied := range []bool{false, true} {
		for failAt, failed := 1, true; failed; failAt++ {
			from, to, commits := filled(t), memstore.New(), 0
			around := func(commit func() error) error {
				if commits++; commits != failAt {
					return commit()
				}
				if applied {
					require.NoError(t, commit())
				}
				return errors.New("power cut")
			}
			failed = store.Move(t.Context(), hooked{from, around}, hooked{to, around}, "anna") != nil
			if annaIsDue(t, to) {
				assert.Equal(t, want, contents(t, to, "anna"))
				assert.False(t, annaIsDue(t, from))
			}

			require.NoError(t, store.Move(t.Context(), from, to, "anna"))
			require.Equal(t, want, contents(t, to, "anna"), "commit %d", failAt)
			assert.Empty(t, contents(t, from, "anna"))
			assert.Equal(t, want, contents(t, from, "ben"))
		}
	}
}

func TestMoveRefusesATargetThatHasTheOwner(t *testing.T) {
	from, to := filled(t), filled(t)
	assert.ErrorIs(t, store.Move(t.Context(), from, to, "anna"), store.ErrOwnerExists)
	assert.ErrorIs(t, store.Move(t.Context(), from, from, "anna"), store.ErrOwnerExists)
	assert.Len(t, contents(t, from, "anna"), 450)
	assert.Len(t, contents(t, to, "anna"), 450)
}

func TestMoveNoticesAChangeDuringTheCopy(t *testing.T) {
	from, to, commits := filled(t), memstore.New(), 0
	meddle := func(commit func() error) error {
		if commits++; commits == 3 {
			_, err := from.Commit(t.Context(), "anna", []store.Write{{Key: "a new order"}, {Op: store.Delete, Key: "k/1", If: store.Any}})
			require.NoError(t, err)
		}
		return commit()
	}
	require.ErrorIs(t, store.Move(t.Context(), from, hooked{to, meddle}, "anna"), store.ErrConflict)
	assert.Error(t, store.Move(t.Context(), to, memstore.New(), "anna"), "half a copy cannot move on")

	want := contents(t, from, "anna")
	require.NoError(t, store.Move(t.Context(), from, to, "anna"))
	assert.Equal(t, want, contents(t, to, "anna"))
}

func TestRemoveTakesEverythingOfOneOwner(t *testing.T) {
	s := filled(t)
	_, err := s.Commit(t.Context(), "anna", []store.Write{{Key: "\U0010FFFF\U0010FFFF\U0010FFFF"}})
	require.NoError(t, err)
	require.NoError(t, store.Remove(t.Context(), s, "anna"))

	owners, err := s.Owners(t.Context(), "", 9)
	require.NoError(t, err)
	assert.Equal(t, []string{"ben"}, owners)
	assert.False(t, annaIsDue(t, s))
	assert.Len(t, contents(t, s, "ben"), 450)
}
