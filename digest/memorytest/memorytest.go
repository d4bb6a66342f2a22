// Package memorytest checks that a [digest.Memory] keeps its promises, in one call.
package memorytest

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/digest"
)

// Run checks each promise in a subtest of its own. newMemory returns an empty memory each time.
func Run(t *testing.T, newMemory func(*testing.T) digest.Memory) {
	t.Helper()
	for _, promise := range []struct {
		name  string
		check func(subject)
	}{
		{"lists exact words, oldest first", listsExactWords},
		{"keeps repeats under different ids", keepsRepeats},
		{"removes only what is named", removesOnlyWhatIsNamed},
		{"rewords in place", rewordsInPlace},
		{"takes back what it gave up", takesBack},
		{"refuses a stale edit whole", refusesStaleEdit},
		{"does nothing once the context has ended", honoursContext},
		{"loses no edit made at the same time", losesNoEdit},
		{"lets one of two rival edits win", letsOneWin},
	} {
		t.Run(promise.name, func(t *testing.T) {
			s := subject{t, newMemory(t)}
			require.Empty(t, s.list(), "a new memory must be empty")
			promise.check(s)
		})
	}
}

type subject struct {
	t      *testing.T
	memory digest.Memory
}

func (s subject) list() []digest.Entry {
	entries, err := s.memory.List(s.t.Context())
	require.NoError(s.t, err)
	return entries
}

func (s subject) texts() (texts []string) {
	for _, entry := range s.list() {
		texts = append(texts, entry.Text)
	}
	return texts
}

func (s subject) apply(edit digest.Edit) { require.NoError(s.t, s.memory.Apply(s.t.Context(), edit)) }

func adding(texts ...string) (edit digest.Edit) {
	for _, text := range texts {
		edit.Add = append(edit.Add, digest.Entry{Text: text})
	}
	return edit
}

func (s subject) fill(texts ...string) []digest.Entry {
	s.apply(adding(texts...))
	entries := s.list()
	require.Len(s.t, entries, len(texts))
	return entries
}

func listsExactWords(s subject) {
	texts := []string{"Likes tea", "Café at 7:30, not 8", `Says "ça va" & <b>waves</b>; 100% *true*`, "東京に住んでいる 🗼"}
	s.fill(texts...)
	s.apply(digest.Edit{})
	assert.Equal(s.t, texts, s.texts())
	assert.Equal(s.t, s.list(), s.list(), "ids must not change while nothing else does")
}

func keepsRepeats(s subject) {
	entries := s.fill("Likes tea", "Likes tea")
	require.NotEmpty(s.t, entries[0].ID)
	require.NotEqual(s.t, entries[0].ID, entries[1].ID)
	s.apply(digest.Edit{Remove: entries[:1]})
	assert.Equal(s.t, []string{"Likes tea"}, s.texts())
}

func removesOnlyWhatIsNamed(s subject) {
	entries := s.fill("Likes tea", "Likes tea with milk", "likes tea")
	s.apply(digest.Edit{Remove: entries[:1]})
	assert.Equal(s.t, []string{"Likes tea with milk", "likes tea"}, s.texts())
}

func rewordsInPlace(s subject) {
	entries := s.fill("Likes tea", "Lives in Porto", "Has a dog")
	reworded := entries[1]
	reworded.Text = "Lives in Ghent"
	s.apply(digest.Edit{Remove: entries[1:2], Add: []digest.Entry{reworded}})
	assert.Equal(s.t, []string{"Likes tea", "Lives in Ghent", "Has a dog"}, s.texts())
}

func takesBack(s subject) {
	entries := s.fill("Likes tea", "Lives in Porto", "Likes tea")
	before := s.texts()
	s.apply(digest.Edit{Remove: entries[:2]})
	s.apply(digest.Edit{Add: entries[:2]})
	assert.ElementsMatch(s.t, before, s.texts(), "an entry whose id is in use must not overwrite another")
}

func refusesStaleEdit(s subject) {
	entries := s.fill("Likes tea", "Lives in Porto", "Has a dog")
	s.apply(digest.Edit{Remove: entries[2:]})
	edited := entries[1]
	edited.Text = "Lives in Ghent"
	for _, stale := range []digest.Entry{entries[2], edited} {
		edit := adding("Plays chess")
		edit.Remove = []digest.Entry{entries[0], stale}
		require.ErrorIs(s.t, s.memory.Apply(s.t.Context(), edit), digest.ErrConflict)
		assert.Equal(s.t, []string{"Likes tea", "Lives in Porto"}, s.texts())
	}
}

func honoursContext(s subject) {
	ctx, cancel := context.WithCancel(s.t.Context())
	cancel()
	require.Error(s.t, s.memory.Apply(ctx, adding("Likes tea")))
	assert.Empty(s.t, s.list())
}

func losesNoEdit(s subject) {
	var want []string
	var writers sync.WaitGroup
	for i := range 8 {
		text := fmt.Sprintf("Has a locker numbered %d", i)
		want = append(want, text)
		writers.Go(func() { assert.NoError(s.t, s.memory.Apply(s.t.Context(), adding(text))) })
	}
	writers.Wait()
	assert.ElementsMatch(s.t, want, s.texts())
}

func letsOneWin(s subject) {
	entries := s.fill("Lives in Porto")
	var rivals sync.WaitGroup
	for _, text := range []string{"Lives in Ghent", "Lives in Oslo"} {
		rivals.Go(func() {
			edit := adding(text)
			edit.Remove = entries
			if err := s.memory.Apply(s.t.Context(), edit); err != nil {
				assert.ErrorIs(s.t, err, digest.ErrConflict)
			}
		})
	}
	rivals.Wait()
	require.Len(s.t, s.texts(), 1)
	assert.NotEqual(s.t, "Lives in Porto", s.texts()[0])
}
