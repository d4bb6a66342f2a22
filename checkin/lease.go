package checkin

import (
	"errors"
	"time"

	"github.com/checkins/checkins/internal/errtext"
)

const (
	leaseTime    = 30 * time.Second
	leaseRenewal = 8 * time.Second
	// busyPoll is how often a caller who must wait for another's lease looks again.
	busyPoll = 200 * time.Millisecond
)

var errLeaseLost = errtext.Of(ErrBusy, errors.New("another process took over this work"))

// lease says which engine is working on something. What makes it safe is that each commit
// is conditional on the record that holds it; its time only says when another may try.
type lease struct {
	Engine  string    `json:"engine"`
	Opening string    `json:"opening,omitempty"`
	Until   time.Time `json:"until"`
}

func (c *CheckIns) newLease(now time.Time) lease {
	return lease{Engine: c.id, Opening: c.opening, Until: now.Add(leaseTime)}
}

func (c *CheckIns) live(l lease, now time.Time) bool {
	// One that ends too far ahead was taken before the clock was set back.
	return l.Opening == c.opening && now.Before(l.Until) && l.Until.Before(now.Add(2*leaseTime))
}

// heldElsewhere ignores this engine's own lease: the caller holds the lock
// for the work here, so such a lease was left by an attempt that failed.
func (c *CheckIns) heldElsewhere(l lease, now time.Time) bool {
	return l.Engine != c.id && c.live(l, now)
}

// rescueAt is when leased work falls due again, in case its holder dies.
func (c *CheckIns) rescueAt(l lease) time.Time {
	if c.opening != "" {
		// Whoever opens the store next knows that the holder is gone.
		return l.Until.Add(-leaseTime)
	}
	return l.Until
}
