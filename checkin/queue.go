package checkin

import (
	"strconv"
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
)

// lane is a thing's place in the order of asking. Words decide the lane, never whether it is asked about.
type lane string

const (
	laneEvent    lane = "1" // events about to start, soonest first
	lanePlain    lane = "2" // things that plainly share words with an order
	laneOrdinary lane = "3" // the rest, oldest first, which wait for the next look
	laneFlood    lane = "4" // by how plainly they match, then newest first
	laneSuspect  lane = "5" // things that the model has failed on alone
)

// row is a thing that waits for the judge.
type row struct {
	// ID is also its entry's in the trail.
	ID     string        `json:"id"`
	Source string        `json:"source"`
	Seen   string        `json:"seen"`
	Thing  sources.Thing `json:"thing"`
	Found  time.Time     `json:"found"`
	Lane   lane          `json:"lane"`
	// Strength is how plainly it shares words with an order, from 0 to 9.
	Strength int `json:"strength,omitempty"`
	// Offset is how much of a long text has been asked about.
	Offset int `json:"offset,omitempty"`
	// Strikes counts the failed questions that it was in, and shrinks its next batch.
	Strikes int `json:"strikes,omitempty"`
	// Reasked says that it was once passed over by an answer with an invalid pick.
	Reasked bool `json:"reasked,omitempty"`
	// FailedAt is the count of answers when it last failed alone, and Turn its place among the suspects.
	FailedAt int       `json:"failedAt,omitempty"`
	Turn     time.Time `json:"turn,omitzero"`
}

// seen marks an identity as taken in.
type seen struct {
	// Place is the queue key of an upcoming event, so that it can be withdrawn.
	Place string `json:"place,omitempty"`
}

func queuePrefix(watch string) string { return prefixQueue + watch + "/" }

func (r row) key(watch string) string {
	rank := ids.Floor(r.Thing.At)
	switch r.Lane {
	case laneEvent:
		rank = ids.Floor(r.Thing.StartsAt)
	case laneFlood:
		rank = strconv.Itoa(9-r.Strength) + ids.Floor(time.UnixMicro(1<<55-r.Thing.At.UnixMicro()))
	case laneSuspect:
		rank = ids.Floor(r.Turn)
	}
	return queuePrefix(watch) + string(r.Lane) + rank + r.ID
}

// enqueue adds a new row, in the lane that its strength earns unless it has one.
func (t *txn) enqueue(watch string, r row) {
	switch {
	case !r.Thing.StartsAt.IsZero():
		r.Lane = laneEvent
	case r.Lane != "":
	case r.Strength > 0:
		r.Lane = lanePlain
	default:
		r.Lane = laneOrdinary
	}
	put(t, r.key(watch), r)
	put(t, prefixTrail+r.ID, r.entry(OutcomeWaiting, "It is waiting to be checked against your orders."))
	if r.Lane == laneEvent {
		put(t, r.Seen, seen{Place: r.key(watch)})
	}
}

// conclude gives a thing its last entry in the trail.
func (t *txn) conclude(entry TrailEntry) {
	put(t, prefixTrail+entry.ID, entry)
	t.expire(keepTrail, prefixTrail+entry.ID)
}

// dequeue takes a row out of the queue, text and all.
func (p *pass) dequeue(t *txn, key string, entry TrailEntry) {
	t.drop(key)
	t.conclude(entry)
	p.state.Counts.Waiting--
}

func (p *pass) requeue(t *txn, key string, r row) {
	t.drop(key)
	put(t, r.key(p.state.Watch), r)
}
