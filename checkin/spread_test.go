package checkin_test

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/sources"
)

func TestLooksThatBeginInACrowdAreSpreadOverTheInterval(t *testing.T) {
	const people, interval = 900, 30 * time.Minute
	var mu sync.Mutex
	looks := map[string][]time.Time{}
	run(t, func(t *testing.T, w world) {
		for i := range people {
			must(w.Engine.For(strconv.Itoa(i)).AddOrder(w.ctx, flightOrder))
		}
		w.Advance(2*interval + time.Minute)

		mu.Lock()
		defer mu.Unlock()
		byMinute := map[int]int{}
		for _, times := range looks {
			assert.LessOrEqual(t, times[1].Sub(times[0]), interval+time.Second, "no look is put off")
			assert.Contains(t, []int{3, 4}, len(times), "at most one look is added")
			byMinute[times[1].Minute()%30]++
		}
		assert.Len(t, byMinute, 30)
		for _, count := range byMinute {
			assert.Less(t, count, people/5)
		}
	}, func(h *checkintest.Harness) {
		h.Person.Sources = []sources.TriggerSource{struct{ sources.TriggerSource }{h.Inbox}} // It has no watcher.
		h.Options.OnEvent = func(e checkin.Event) {
			mu.Lock()
			defer mu.Unlock()
			if e.Kind == checkin.EventLook {
				looks[e.Owner] = append(looks[e.Owner], time.Now())
			}
		}
	})
}
