package checkintest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

func TestAWeekOfAHost(t *testing.T) {
	checkintest.Run(t, func(t *testing.T, h *checkintest.Harness) {
		h.Judge.Match("now leaves", "flight")
		_, err := h.Me.AddOrder(t.Context(), "Tell me if my flight changes")
		require.NoError(t, err)

		h.Advance(3 * 24 * time.Hour)
		h.Inbox.Add(checkintest.Mail("Northwind Air", "Your flight", "NW 402 now leaves at 14:05."))
		h.Advance(4 * 24 * time.Hour)

		require.Len(t, h.Phone.Matches(), 1)
		assert.Equal(t, "NW 402 now leaves at 14:05.", h.Phone.Matches()[0].Note)
		assert.Len(t, h.Judge.Questions(), 1)
	})
}

func TestTheModelRepliesInTurnByKey(t *testing.T) {
	model := &checkintest.Model{}
	model.Reply(process.TidyUp, "first", "last")
	for _, want := range []string{"first", "last", "last"} {
		reply, err := model.Complete(t.Context(), judge.Prompt{Key: process.TidyUp})
		require.NoError(t, err)
		assert.Equal(t, want, reply.Text)
	}
	_, err := model.Complete(t.Context(), judge.Prompt{Key: process.Learning})
	require.ErrorIs(t, err, judge.ErrUnavailable)
	assert.Len(t, model.Prompts(), 4)
}
