package checkintest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/checkins/checkins/tell"
)

// Teller is a channel that records what it is given.
type Teller struct {
	recorder[Delivery]
	name string
}

// Delivery is one attempt to deliver a notice.
type Delivery struct {
	Notice tell.Notice
	At     time.Time
	Err    error
}

// NewTeller returns a channel that takes everything until it is made to fail.
func NewTeller(name string) *Teller { return &Teller{name: name} }

// Name implements [tell.Teller].
func (t *Teller) Name() string { return t.name }

// Tell implements [tell.Teller].
func (t *Teller) Tell(ctx context.Context, n tell.Notice) error {
	err := cmp.Or(ctx.Err(), t.failure())
	t.record(Delivery{n, time.Now(), err})
	return err
}

// Deliveries are all attempts so far, failed ones included.
func (t *Teller) Deliveries() []Delivery { return t.recorded() }

// Notices are those delivered so far, of the given kinds or else of all.
func (t *Teller) Notices(kinds ...tell.Kind) []tell.Notice {
	var notices []tell.Notice
	for _, d := range t.recorded() {
		if d.Err == nil && (len(kinds) == 0 || slices.Contains(kinds, d.Notice.Kind)) {
			notices = append(notices, d.Notice)
		}
	}
	return notices
}

// Matches are the matches delivered so far, alone or in a summary.
func (t *Teller) Matches() []tell.Notice {
	var matches []tell.Notice
	for _, n := range t.Notices() {
		matches = append(append(matches, n), n.Items...)
	}
	return slices.DeleteFunc(matches, func(n tell.Notice) bool { return n.Kind != tell.KindMatch })
}
