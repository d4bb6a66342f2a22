package checkin_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/sources"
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
