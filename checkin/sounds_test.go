package checkin_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/orders"
)

func TestABacklogOfWakeMeNoticesKeepsTheNightsThreeSounds(t *testing.T) {
	run(t, func(t *testing.T, w world) {
		w.addWith(orders.Change{Text: new(flightOrder), Wake: new(true)})
		w.Phone.Fail(errors.New("no signal"))
		for i := range 9 {
			w.arrive(delay(i))
			w.Advance(time.Hour)
		}
		w.until(23, 0)
		w.Phone.Fail(nil)
		w.Advance(time.Hour)
		assert.Len(t, w.Phone.Matches(), 9)
		assert.Equal(t, 3, w.sounded())
	})
}
