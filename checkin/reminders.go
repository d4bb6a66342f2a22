package checkin

import (
	"time"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/records"
	"github.com/checkins/checkins/internal/reminder"
	"github.com/checkins/checkins/sources"
)

// keepGist is short of a month, so that next month's bill for the same amount is news.
const keepGist = 21 * day

// gist is what was last told under one order about one topic.
type gist struct {
	// ID orders gists by when they were told.
	ID   string        `json:"id"`
	At   time.Time     `json:"at"`
	Gist reminder.Gist `json:"gist"`
}

// gists holds those of the commit in the making, which the store cannot return yet.
type gists map[string]gist

type weighed struct {
	topics  []string
	gist    reminder.Gist
	repeats bool
}

// weigh compares a match with the latest news that shares a topic with it.
func (g gists) weigh(t *txn, orderID string, thing sources.Thing, note string) (weighed, error) {
	if len(thing.Topics) == 0 {
		return weighed{}, nil
	}
	w := weighed{gist: reminder.Of(thing, note)}
	var ranges []store.Range
	var earlier []gist
	for _, topic := range thing.Topics {
		prefix := prefixTopic + ids.Hash(orderID, topic) + "/"
		w.topics, ranges = append(w.topics, prefix), append(ranges, store.Prefix(prefix).Last(1))
		earlier = append(earlier, g[prefix])
	}
	stored, err := records.List[gist](t.ctx, t.space, ranges...)
	var last gist
	for _, candidate := range append(earlier, records.Values(stored)...) {
		if candidate.ID > last.ID {
			last = candidate
		}
	}
	w.repeats = t.now.Sub(last.At) < keepGist && w.gist.Repeats(last.Gist)
	return w, err
}

func (g gists) remember(t *txn, w weighed) {
	told := gist{ID: t.newID(), At: t.now, Gist: w.gist}
	for _, prefix := range w.topics {
		g[prefix] = told
		put(t, prefix+told.ID, told)
		t.expire(keepGist, prefix+told.ID)
	}
}
