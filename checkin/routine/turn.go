package routine

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/records"
	"github.com/checkins/checkins/judge/process"
)

// punctual is how late a run may start and not count as catching up.
const punctual = 5 * time.Minute

// turn is one routine's go under the job's lease: at most one try, and the bookkeeping around it.
type turn struct {
	*Handle
	key       process.Key
	requested bool
	// attempt is the run as it last stood, and called says that one of its functions was called.
	attempt attempt
	called  atomic.Bool
}

func (t *turn) take(ctx context.Context) error {
	v, e, err := t.closeLapsed(ctx)
	if err != nil {
		return err
	}
	drifted := false
	if e.key == process.TodayRefresh && e.Attempt == nil && !t.requested {
		if drifted, err = t.drifted(ctx, v, e); err != nil {
			return err
		}
	}
	if v, e, err = t.claim(ctx, drifted); err != nil || e == nil {
		return err
	}
	outcome, failure := t.try(ctx, v, e)
	stopped := ctx.Err() != nil

	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	now, err := t.owner.Now(ctx)
	if err != nil {
		now = v.now // The zone is not needed, and the result must not be lost for want of it.
	}
	e.state, err = t.progress(ctx, func(s *state) {
		if stopped && failure != nil && s.Attempt.Trigger != OnRequest {
			s.forgetTry()
			s.Attempt.RetryAt = now
			return
		}
		s.endTry(outcome, failure, v.now, now)
	})
	if err != nil {
		return err
	}
	return t.conclude(ctx, v, e, true)
}

// progress changes the state of the run in hand.
func (t *turn) progress(ctx context.Context, change func(*state)) (state, error) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	mine := false
	s, err := t.update(ctx, t.key, func(s *state) {
		if mine = s.Attempt != nil && s.Attempt.ID == t.attempt.ID; mine {
			change(s)
		}
	})
	if err == nil && !mine {
		err = notFound(t.key)
	}
	return s, err
}

// closeLapsed finishes a run that an earlier turn left and that will not be tried again.
func (t *turn) closeLapsed(ctx context.Context) (*view, *entry, error) {
	v, err := t.read(ctx)
	if err != nil {
		return nil, nil, err
	}
	e := v.find(t.key)
	if e == nil {
		return nil, nil, notFound(t.key)
	}
	a := e.Attempt
	if a == nil {
		return v, e, nil
	}
	alert := true
	switch {
	case a.Outcome.finished():
	case a.Outcome == Running && t.complete(v, e):
		a.Outcome, e.Failures = a.success(), 0
	case e.abandoned():
		a.Outcome, a.Reason = Skipped, "it was turned off"
	case a.Trigger == OnRequest, a.Tries >= maxTries:
		a.giveUp()
	case !v.now.Before(a.Until):
		a.giveUp()
		// A frequent routine's next slot is its retry.
		alert = e.Failures >= maxTries || !e.Place.outlook(e.schedule(v.settings), v.now).due(v.now)
	default:
		return v, e, nil
	}
	err = t.conclude(ctx, v, e, alert)
	e.Attempt = nil
	return v, e, err
}

// claim stores that a try begins, and with a new run that its slot is taken. It returns
// no entry when there is nothing to try.
func (t *turn) claim(ctx context.Context, drifted bool) (v *view, claimed *entry, err error) {
	var skipped []Run
	v, err = t.transact(ctx, func(v *view, b *records.Batch) error {
		e := v.find(t.key)
		if claimed, skipped = nil, nil; e == nil {
			return notFound(t.key)
		}
		if e.Attempt == nil && e.Active {
			skipped = e.advance(v, drifted)
		}
		if e.Attempt == nil && t.requested {
			e.Attempt = &attempt{Run: e.newRun(v.now, OnRequest)}
		}
		if a := e.Attempt; a != nil && (t.requested || !a.RetryAt.After(v.now)) {
			e.beginTry(v.now)
			claimed, t.attempt = e, *a
		}
		e.save(b)
		if len(skipped) == 0 {
			return nil
		}
		return t.record(ctx, b, e.key, skipped...)
	})
	if err == nil {
		t.report(ctx, skipped...)
	}
	return v, claimed, err
}

// advance moves the routine's place up to now. It returns the run that stands for the slots
// that were missed, and opens an attempt for the one that is due.
func (e *entry) advance(v *view, drifted bool) (skipped []Run) {
	o := e.Place.outlook(e.schedule(v.settings), v.now)
	// The today refresh's slots are only times to compare the calendar.
	watching := e.key == process.TodayRefresh
	if o.missed > 0 {
		e.Place.restart(o.lastMissed.At)
	}
	if o.missed > 0 && !watching {
		// Its id must sort before that of the run that follows at once.
		run := e.newRun(v.now.Add(-time.Microsecond), OnCatchUp)
		run.At, run.DueAt, run.Outcome, run.Missed, run.Reason = v.now, o.lastMissed.At, Skipped, o.missed, missedReason(o.missed)
		skipped = append(skipped, run)
	}
	if !o.due(v.now) {
		return skipped
	}
	e.Place.fire(o.next)
	trigger := OnSchedule
	switch {
	case watching && !drifted:
		return skipped
	case watching:
		trigger = OnDrift
	case v.now.Sub(o.next.At) > punctual:
		trigger = OnCatchUp
	}
	e.Attempt = &attempt{Run: e.newRun(v.now, trigger), Until: o.next.Until}
	e.Attempt.DueAt = o.next.At
	return skipped
}

func missedReason(missed int) string {
	if missed == 1 {
		return "its time passed before it could run"
	}
	return fmt.Sprintf("%d of its times passed before it could run", missed)
}

func (e *entry) newRun(now time.Time, trigger Trigger) Run {
	return Run{ID: ids.New(now), Key: e.key, Title: e.title, Trigger: trigger, At: now}
}
