package checkin_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/tell"
)

func TestAReminderIsOnlyListedAndAFurtherChangeIsNews(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		for _, text := range []string{
			"Flight NW 402 is delayed to 14:05.", "Reminder: flight NW 402 is delayed to 14:05.",
			"Flight NW 402 is delayed to 16:20.", "Flight NW 402 is delayed to 14:05.",
		} {
			mail := checkintest.Mail("Northwind", "Your flight", text)
			mail.Topics = []string{"booking:K7QX2P"}
			w.arrive(mail)
			w.Advance(time.Hour)
		}
		assert.Equal(t, 3, w.sounded())
		assert.Len(t, w.Phone.Matches(), 3)
		reminder := w.told(tell.KindMatch)[2]
		assert.True(t, reminder.Silent)
		assert.Contains(t, reminder.NotSent, "already told")
	})
}

func TestTheJudgeMaySilenceAReminderInOtherWordsButNoNewFact(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		repeat := true
		w.Judge.Script(func(_ context.Context, q judge.Question) (judge.Answer, error) {
			return judge.Answer{Picks: []judge.Pick{{Note: q.Things[0].Text, Repeat: repeat}}}, nil
		})
		send := func(text string) (told string, sounds int) {
			mail := checkintest.Mail("Northwind", "Your flight", text)
			mail.Topics = []string{"booking:K7QX2P"}
			w.arrive(mail)
			w.Advance(time.Hour)
			asked := w.Judge.Questions()
			return asked[len(asked)-1].Told[0], w.sounded()
		}
		for _, c := range []struct {
			text, told string
			repeat     bool
			sounds     int
		}{
			{"NW 402 is delayed to 14:05", "", true, 1},
			{"See you at 14:05, and allow time for security", "Your flight: NW 402 is delayed to 14:05", true, 1},
			{"NW 402 is delayed to 16:20", "", true, 2},
			{"The 16:20 is a bus", "Your flight: NW 402 is delayed to 16:20", false, 3},
			{"The 16:20 is cancelled", "", true, 4},
		} {
			repeat = c.repeat
			told, sounds := send(c.text)
			assert.Equal(t, c.told, told, c.text)
			assert.Equal(t, c.sounds, sounds, c.text)
		}
	})
}
