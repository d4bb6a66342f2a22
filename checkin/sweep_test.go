package checkin_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

func TestLongDowntimeDoesNotTellTheLastMailAgain(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		mail := delay(1)
		mail.ID = "the last before the downtime"
		w.arrive(mail)
		w.Stop()
		w.Advance(sources.SeenFor + 5*day)
		w.Inbox.Add(mail) // A mailbox resumes a little before where it stopped.
		w.Start()
		w.Advance(time.Hour)
		assert.Len(t, w.Phone.Matches(), 1)

		w.Advance(day)
		assert.Empty(t, w.trail(""), "the next sweep catches up")
	})
}

func TestEverythingExpires(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		mail := delay(1)
		mail.Topics = []string{"thread:1"}
		w.arrive(mail, noise(1))
		must(w.Me.Consume(w.ctx, must(w.Me.Observe(w.ctx, checkin.Observation{Source: "notes", Payload: []byte(`{}`)})).ID))
		w.set(checkin.SettingsChange{EveryMinutes: new(240)})
		w.Advance(13 * day)
		assert.Len(t, w.trail(""), 3)
		w.Advance(3 * day)
		assert.Empty(t, w.trail(""))
		assert.Len(t, w.told(tell.KindMatch), 1)
		w.Advance(76 * day)
		for line := range strings.Lines(w.storedText()) {
			assert.Regexp(t, "^(head|spend)/", line)
		}
		require.NoError(t, w.Me.Remove(w.ctx))
		w.arrive(delay(2))
		w.Advance(day)
		assert.Empty(t, w.storedText())
	})
}
