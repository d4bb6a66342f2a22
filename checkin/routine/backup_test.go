package routine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/judge/process"
)

func TestARestoredBackupRepeatsNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.turnOn(evening)
		kept := w.add("kept", "0 13 * * *")
		w.change(kept, routine.Change{Tier: new(process.Lite)})
		w.until(3, 17, 0)
		backup, err := w.Me.Backup(t.Context())
		require.NoError(t, err)
		later := w.add("later", "@daily")
		w.until(3, 19, 0)

		for _, me := range []*checkin.Owner{w.Me, w.Engine.For("elsewhere")} {
			_, err = me.Restore(t.Context(), backup)
			require.NoError(t, err)
			status, err := w.job.For(me).Get(t.Context(), kept)
			require.NoError(t, err)
			assert.Equal(t, process.Lite, status.Tier)
			assert.Equal(t, "Result of routine.custom.kept", status.LastRun.Text)
			_, err = w.job.For(me).Get(t.Context(), later)
			require.ErrorIs(t, err, checkin.ErrNotFound)
		}
		w.until(4, 19, 0)
		assert.Equal(t, []string{"Mon 18:00", "Tue 18:00", "Tue 18:00"}, w.times(evening))
		assert.Equal(t, []routine.Outcome{routine.Done, routine.Done}, w.outcomes(kept))
	})
}

func TestABadBackupChangesNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		key := w.add("kept", "@daily")
		backup, err := w.Me.Backup(t.Context())
		require.NoError(t, err)
		for _, part := range []string{
			`[]`, `{"settings":{"hourlyMinutes":0}}`, `{"runs":[{"id":"../x","outcome":"done"}]}`,
			`{"routines":{"routine.custom.a":{"custom":{"slug":"a","cron":"never","prompt":"p"}}}}`,
			`{"routines":{"routine.custom.a":{"custom":{"slug":"b","cron":"@daily","prompt":"p"}}}}`,
			`{"routines":{"routine.custom.a":{"custom":{}}}}`,
		} {
			backup.Jobs["routine"] = json.RawMessage(part)
			_, err = w.Me.Restore(t.Context(), backup)
			require.ErrorIs(t, err, checkin.ErrInvalid, part)
		}
		assert.True(t, w.status(key).On)
	})
}
