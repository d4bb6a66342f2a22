package digest_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/judge/process"
)

func TestABackupCarriesMemoriesAndTheirUndos(t *testing.T) {
	var backup checkin.Backup
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea", "Likes tea")
		w.tidy()
		require.NoError(t, w.me().Forget(t.Context(), w.remember("Plays chess").ID))
		w.model.proposes(process.Learning, "changes", adds("Lives in Ghent", "I live in Ghent"))
		w.chat(page, user("I live in Ghent"), user("I whistle badly"))
		w.set(digest.SettingsChange{TidyUp: new(false)})
		backup = ok(w.Me.Backup(t.Context()))
		assert.NotContains(t, string(backup.Jobs["digest"]), "whistle")
	})
	inBothMemories(t, func(t *testing.T, w *world, _ *fuse) {
		for range 2 {
			ok(w.Me.Restore(t.Context(), backup))
		}
		assert.Equal(t, []string{"Likes tea"}, w.memories())
		assert.Len(t, w.held(), 1)
		assert.False(t, ok(w.me().Settings(t.Context())).TidyUp)
		w.learn("I play chess", "Plays chess")
		w.undoAll()
		assert.Equal(t, []string{"Likes tea", "Likes tea"}, w.memories())
	})
}

func TestAnOldBackupLosesNothingAndShowsNothingAgain(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.learn("I live in Ghent", "Lives in Ghent")
		backup := ok(w.Me.Backup(t.Context()))
		w.learn("I have 2 cats", "Has 2 cats")
		w.undo(w.changes()[0].ID)
		w.remember("Plays chess")
		spent := ok(w.Me.Backup(t.Context())).Spending

		ok(w.Me.Restore(t.Context(), backup))
		assert.Equal(t, []string{"Lives in Ghent"}, w.memories())
		assert.Len(t, w.never(), 1)
		assert.Equal(t, noNote, w.note())
		assert.JSONEq(t, string(spent), string(ok(w.Me.Backup(t.Context())).Spending))
		require.Equal(t, digest.SetAside, w.changes()[0].Kind)
		w.undo(w.changes()[0].ID)
		assert.Equal(t, []string{"Lives in Ghent", "Plays chess"}, w.memories())
	})
}

func TestAnOldBackupBringsBackNothingForgottenOrUndone(t *testing.T) {
	inBothMemories(t, func(t *testing.T, w *world, _ *fuse) {
		w.remember("Lives in Porto", "Keeps a tame ferret")
		w.learn("I keep a ferret", "Keeps a ferret")
		w.model.proposes(process.Learning, "changes", replaces("Lives in Porto", "Lives in Ghent", "I moved to Ghent"))
		w.chat(user("I moved to Ghent"))
		backup := ok(w.Me.Backup(t.Context()))
		moved := w.changes()[0].ID
		w.undo(moved)
		w.model.proposes(process.TidyUp, "merges", merges("Keeps a tame ferret.", "Keeps a ferret", "Keeps a tame ferret"))
		require.Len(t, w.tidy().Changes, 1)
		require.NoError(t, w.me().Forget(t.Context(), w.items()[1].ID))

		ok(w.Me.Restore(t.Context(), backup))
		w.undo(moved)
		assert.Equal(t, []string{"Lives in Porto"}, w.memories())
		assert.Len(t, w.storedWith("ferret"), 1)

		require.NoError(t, w.me().AllowAgain(t.Context(), w.never()[0].ID))
		ok(w.Me.Restore(t.Context(), backup))
		assert.Len(t, w.memories(), 3, "once it is allowed again, the backup has it")
	})
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.remember("Likes tea")
		backup := ok(w.Me.Backup(t.Context()))
		for _, part := range []string{
			`{}`, `null`, `[]`, `{"memories":[{"id":"a"}]}`,
			`{"memories":[],"changes":[{"id":"../state"}]}`, `{"memories":[],"neverAgain":[{"text":"a"}]}`,
		} {
			backup.Jobs["digest"] = json.RawMessage(part)
			_, err := w.Me.Restore(t.Context(), backup)
			assert.ErrorIs(t, err, checkin.ErrInvalid, part)
		}
		assert.Equal(t, []string{"Likes tea"}, w.memories())
	})
}
