package digest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/judge/process"
)

var noNote = digest.Note{Lines: []digest.Line{}}

func TestTheNoteChangesAtNoonAndNeverShowsAHeldMemory(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea", "Likes tea")
		w.model.proposes(process.Learning, "changes", adds("Lives in Ghent", "I live in Ghent"))
		w.until(20, 0)
		w.chat(page, user("I live in Ghent"))
		require.Len(t, w.held(), 1)
		w.until(11, 59)
		lines := []digest.Line{{ID: w.changes()[0].ID, From: digest.FromTidy, Kind: digest.Merged, Text: "Merged 2 copies of “Likes tea”"}}
		assert.Equal(t, digest.Note{Title: "While you slept", Lines: lines, Short: &digest.Note{Title: "While you slept", Lines: lines}}, w.note())
		w.until(12, 0)
		assert.Equal(t, digest.Note{Title: "Since you last looked", Lines: lines}, w.note())
		assert.Empty(t, w.Phone.Notices())
	})
}

func TestALongNoteCountsTheRest(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		for i := range 15 {
			w.remember(fmt.Sprint("Owns stamp ", i), fmt.Sprint("Owns stamp ", i))
		}
		w.until(8, 0)
		note := w.note()
		assert.Equal(t, []int{12, 3, 3, 12}, []int{len(note.Lines), note.More, len(note.Short.Lines), note.Short.More})
		for _, line := range note.Lines {
			w.undo(line.ID)
		}
		assert.True(t, w.note().Lines[11].Undone)
		assert.Len(t, w.memories(), 27)
	})
}

func TestAPutAwayNoteStaysAwayUntilTheNextDay(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.learn("I live in Ghent", "Lives in Ghent")
		seen := w.note().Lines[0].ID
		w.learn("I have 2 cats", "Has 2 cats")
		require.NoError(t, w.me().Dismiss(t.Context(), seen))
		w.learn("I play chess", "Plays chess")
		require.NoError(t, w.me().Dismiss(t.Context(), ""))
		w.Start()
		w.until(23, 59)
		assert.Equal(t, noNote, w.note())

		w.until(7, 0)
		note := w.note()
		require.Len(t, note.Lines, 2)
		assert.Equal(t, "Since you last looked", note.Title)
		assert.Equal(t, []string{"Learned “Plays chess”", "Learned “Has 2 cats”"}, []string{note.Lines[0].Text, note.Lines[1].Text})
	})
}

func TestThereIsNoNoteWithoutARecentChangeThatStands(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea", "Likes tea")
		w.tidy()
		assert.Equal(t, noNote, w.note(), "the person asked for this one")
		w.learn("I live in Ghent", "Lives in Ghent")
		w.undo(w.note().Lines[0].ID)
		assert.Equal(t, noNote, w.note())

		w.learn("I play chess", "Plays chess")
		w.Advance(day + time.Minute)
		assert.Equal(t, noNote, w.note())
		w.undo(w.changes()[0].ID)
		assert.Equal(t, []string{"Likes tea"}, w.memories())
	})
}
