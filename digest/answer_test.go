package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/judge/process"
)

func TestUndoIsExactAndSticks(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea", "Has a dog", "Likes tea", "Has a dog called Rex")
		before := w.items()
		w.model.proposes(process.TidyUp, "merges", merges("Has a dog, Rex", "Has a dog", "Has a dog called Rex"))
		changes := w.tidy().Changes
		require.Len(t, changes, 2)
		w.Start()
		for _, change := range changes {
			w.undo(change.ID)
			w.undo(change.ID)
		}
		assert.Equal(t, before, w.items())

		w.remember("Walks the dog")
		w.Advance(2 * day)
		assert.Len(t, w.memories(), 5)
		for _, never := range w.never() {
			require.NoError(t, w.me().AllowAgain(t.Context(), never.ID))
		}
		assert.NotEmpty(t, w.tidy().Changes)
	})
}

func TestUndoSaysWhyItCannot(t *testing.T) {
	for name, later := range map[string]func(*world){
		"edited": func(w *world) {
			memory := digest.NewStoreMemory(w.Store, "me")
			old := ok(memory.List(w.t.Context()))
			require.NoError(w.t, memory.Apply(w.t.Context(), digest.Edit{Remove: old, Add: []digest.Entry{{ID: old[0].ID, Text: "Likes mint tea"}}}))
		},
		"later change": func(w *world) {
			w.remember("Likes tea")
			w.tidy()
		},
		"forgotten": func(w *world) { require.NoError(w.t, w.me().Forget(w.t.Context(), w.items()[0].ID)) },
	} {
		run(t, func(t *testing.T, w *world) {
			w.remember("Likes tea", "Likes tea")
			change := w.tidy().Changes[0]
			later(w)
			before, never := w.items(), w.never()
			_, err := w.me().Undo(t.Context(), change.ID)
			require.ErrorIs(t, err, digest.ErrConflict)
			assert.ErrorContains(t, err, name)
			assert.Equal(t, before, w.items())
			assert.Equal(t, never, w.never())

			_, err = w.me().Undo(t.Context(), "../state")
			assert.ErrorIs(t, err, checkin.ErrNotFound)
		})
	}
}

func TestAnUndoneFactIsNotLearnedAgain(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Lives in Porto")
		w.model.proposes(process.Learning, "changes", replaces("Lives in Porto", "Lives in Ghent", "I moved to Ghent"))
		w.chat(user("I moved to Ghent"))
		require.Equal(t, []string{"Lives in Ghent"}, w.memories())
		w.undo(w.changes()[0].ID)

		w.model.proposes(process.TidyUp, "additions", adds("Has moved house to Ghent", "I moved to Ghent"))
		memory := digest.NewStoreMemory(w.Store, "me")
		for round := range 20 {
			for i := range 60 {
				w.remember(fmt.Sprint("Owns stamp ", 30*round+i/2))
			}
			for _, change := range w.tidy().Changes {
				w.undo(change.ID)
			}
			require.NoError(t, memory.Apply(t.Context(), digest.Edit{Remove: ok(memory.List(t.Context()))[1:]}))
		}
		require.Len(t, w.never(), 601)

		w.learn("I live in Ghent", "The user now lives in Ghent")
		w.learn("I live in Ghent and keep bees", "Lives in Ghent and keeps bees")
		w.model.proposes(process.TidyUp, "additions", adds("Lives in Ghent", "I live in Ghent"))
		w.Advance(day)
		assert.Equal(t, "Lives in Porto", w.memories()[0])
		assert.Empty(t, ok(w.me().Recall(t.Context(), "Ghent", 0)))

		w.learn("I work in Ghent", "Works in Ghent")
		assert.Len(t, ok(w.me().Recall(t.Context(), "Ghent", 0)), 1, "a similar fact, freshly said, is learned")
	})
}

func TestForgettingLeavesTheWordsOnlyOnTheNeverAgainList(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		const said = "I keep a ferret and I play chess"
		w.model.proposes(process.Learning, "changes", adds("Keeps a ferret", said), adds("Plays chess", said))
		w.chat(user(said))
		w.remember("Keeps a tame ferret")
		w.model.proposes(process.TidyUp, "merges", merges("Keeps a tame ferret.", "Keeps a ferret", "Keeps a tame ferret"))
		w.until(8, 0)
		require.Equal(t, []string{"Plays chess", "Keeps a tame ferret."}, w.memories())

		require.NoError(t, w.me().Forget(t.Context(), w.items()[1].ID))
		stored := w.storedWith("ferret")
		require.Len(t, stored, 1)
		assert.True(t, strings.HasSuffix(stored[0], w.never()[0].ID))
		assert.Len(t, w.note().Lines, 1)
		w.learn("I keep a tame ferret", "Keeps a tame ferret")
		assert.Equal(t, []string{"Plays chess"}, w.memories())

		require.NoError(t, w.me().AllowAgain(t.Context(), w.never()[0].ID))
		w.learn("I keep a tame ferret", "Keeps a tame ferret")
		assert.Len(t, w.memories(), 2)
	})
}

func TestForgettingAlsoClearsWordsThatWait(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.learn("I keep a ferret", "Keeps a ferret")
		require.NoError(t, w.me().Forget(t.Context(), w.items()[0].ID))
		require.NoError(t, w.me().AllowAgain(t.Context(), w.never()[0].ID))
		assert.Empty(t, w.storedWith("ferret"))
	})
}

func TestForgettingOneOfTwoCopiesForgetsBoth(t *testing.T) {
	inBothMemories(t, func(t *testing.T, w *world, _ *fuse) {
		require.NoError(t, w.me().Forget(t.Context(), w.remember("Likes tea", "Likes green tea", "likes tea.").ID))
		assert.Equal(t, []string{"Likes green tea"}, w.memories())
		assert.Len(t, w.never(), 1)
	})
}
