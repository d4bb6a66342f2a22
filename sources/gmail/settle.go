package gmail

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/checkins/checkins/sources"
)

const (
	// failurePause is the rest after a page on which some mail could not be read.
	failurePause = 5 * time.Second
	// patience is how long Gmail may fail on one mail before it is listed as unreadable.
	patience = time.Hour
)

// read puts a batch on the page. What fails stays in the queue, and the failure
// becomes the Check's only when there is no progress to keep.
func (c *check) read(ctx context.Context, q *queue, batch []mail) error {
	ids := make([]string, len(batch))
	for i, m := range batch {
		ids[i] = m.ID
	}
	r := reader{Source: c.Source, address: c.cursor.Address, zone: c.req.Zone}
	var failure, refusal error
	progress := q.arrived > 0
	for i, got := range r.readAll(ctx, ids) {
		switch m := batch[i]; {
		case got.err == nil:
			if got.received && (!m.Refiled || c.isRecent(got.thing.At)) {
				c.page.Things = append(c.page.Things, got.thing)
			}
			q.remove(m)
		case endsReading(got.err):
			refusal = cmp.Or(refusal, got.err)
		case got.untried:
			failure = cmp.Or(failure, got.err)
		case m.Failing.IsZero():
			m.Failing, failure, progress = c.req.Now.UTC(), got.err, true
			q.putBack(m)
		case c.req.Now.Sub(m.Failing) > patience:
			c.page.Things = append(c.page.Things, r.unreadable(m.ID, m.Failing, "Gmail has failed for an hour to hand over this mail"))
			q.remove(m)
		default:
			failure = got.err
			q.putBack(m)
		}
	}
	if len(q.removed) == 0 && (refusal != nil || failure != nil && !progress) {
		return cmp.Or(refusal, failure)
	}
	if retry, ok := errors.AsType[*sources.RetryError](refusal); ok {
		c.pause = max(c.pause, retry.After)
	} else if cmp.Or(refusal, failure) != nil {
		c.pause = max(c.pause, failurePause)
	}
	return nil
}

// isRecent says whether a mail that was refiled can still be news. An older one is from
// before the watch, or may have been told so long ago that the check-in has forgotten it.
func (c *check) isRecent(at time.Time) bool {
	return !at.Before(c.req.Since) && c.req.Now.Sub(at) < reach
}

// endsReading reports whether an error is about the whole account, so that no other mail is worth trying.
func endsReading(err error) bool {
	_, limited := errors.AsType[*sources.RetryError](err)
	return limited || errors.Is(err, sources.ErrSignedOut)
}
