package checkin_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/tell"
)

func (w world) backup() (b checkin.Backup) {
	require.NoError(w.t, json.Unmarshal(must(json.Marshal(must(w.Me.Backup(w.ctx)))), &b))
	return b
}

func TestARestoreOnANewMachineWatchesFromNow(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.set(checkin.SettingsChange{EveryMinutes: new(15)})
		w.limit(50)
		w.arrive(delay(1))
		w.arrive(noise(2))
		backup, before := w.backup(), w.order()
		assert.NotContains(t, string(must(json.Marshal(backup))), "Prune them")

		w.Stop()
		w.Options.Store = memstore.New()
		w.Start()
		restored := must(w.Me.Restore(w.ctx, backup))
		require.Len(t, restored.Warnings, 1)
		assert.Contains(t, restored.Warnings[0], "$50.00, above the default")
		w.Advance(time.Hour)
		assert.Len(t, w.Phone.Notices(), 1, "nothing is told again")
		assert.Equal(t, before, w.order())
		assert.Equal(t, backup.Told, w.told(tell.KindMatch))
		assert.Equal(t, 15, w.status().EveryMinutes)

		w.arrive(delay(3))
		assert.Len(t, w.Phone.Notices(), 2)
		must(w.Me.Restore(w.ctx, backup))
		assert.InDelta(t, 0.02, float64(w.status().Spent), 1e-9, "an old backup does not lower spending")
		assert.Len(t, w.told(tell.KindMatch), 2)
	}, costing(0.01), withJob(&morningJob{}))
}

func TestABadBackupChangesNothing(t *testing.T) {
	for cause, spoil := range map[string]func(*checkin.Backup){
		"not a backup":  func(b *checkin.Backup) { *b = checkin.Backup{} },
		"newer version": func(b *checkin.Backup) { b.Format++ },
		"time zone":     func(b *checkin.Backup) { b.Settings.TimeZone = "Mars/Olympus" },
		"order":         func(b *checkin.Backup) { b.Orders[0].Text = "" },
		"valid id":      func(b *checkin.Backup) { b.Told = []checkin.Told{{}} },
		"spending":      func(b *checkin.Backup) { b.Spending = []byte(`[]`) },
		"morning":       func(b *checkin.Backup) { b.Jobs["morning"] = []byte(`1`) },
	} {
		t.Run(cause, func(t *testing.T) {
			watching(t, func(t *testing.T, w world) {
				backup := w.backup()
				spoil(&backup)
				w.limit(3)
				before := w.storedText()
				_, err := w.Me.Restore(w.ctx, backup)
				require.ErrorIs(t, err, checkin.ErrInvalid)
				require.ErrorContains(t, err, cause)
				assert.Equal(t, before, w.storedText())
			}, withJob(&morningJob{}))
		})
	}
}
