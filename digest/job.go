package digest

import (
	"context"
	"errors"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/internal/when"
)

const (
	nightStarts checkin.TimeOfDay = 2 * 60
	nightEnds   checkin.TimeOfDay = 5 * 60
	// busyRetry is how long a working assistant, or a first memory in the night, puts the tidy-up off.
	busyRetry = 10 * time.Minute
)

// Name implements [checkin.Job].
func (*Digest) Name() string { return jobName }

// Next implements [checkin.Job]. Nothing is due for a person with no memories and no chats,
// except that a host's own [Memory] is looked at each night, since it changes unseen.
func (d *Digest) Next(ctx context.Context, w *checkin.Workspace) (time.Time, error) {
	o := d.For(w.Owner())
	s, err := o.state(ctx)
	if err != nil || s.Since.IsZero() && !o.hostMemory() {
		return s.ChatsDue, err
	}
	now, err := o.me.Now(ctx)
	if s.Since.IsZero() {
		return now.Add(-time.Minute), err
	}
	s.mend(now)
	return when.Earliest(s.ChatsDue, s.nextNight(now.Location())), err
}

// nextNight is when the nightly run is due. After downtime it lies in the past, so the run is caught up.
func (s state) nextNight(zone *time.Location) time.Time {
	if s.TidyUpOff || s.Since.IsZero() {
		return time.Time{}
	}
	after := when.Latest(s.Since, s.NightAfter).In(zone)
	due := nightStarts.On(lastNight(after), 1)
	if soon := after.Add(busyRetry); s.NightAfter.Before(lastNight(after)) && soon.Before(nightEnds.On(lastNight(after), 0)) {
		due = soon
	}
	return when.Latest(due, s.PutOffUntil)
}

// lastNight is the latest start of a night that is not after t.
func lastNight(t time.Time) time.Time {
	if start := nightStarts.On(t, 0); !start.After(t) {
		return start
	}
	return nightStarts.On(t, -1)
}

// Run implements [checkin.Job].
func (d *Digest) Run(ctx context.Context, w *checkin.Workspace) error {
	o := d.For(w.Owner())
	if o.hostMemory() {
		if err := o.wake(ctx); err != nil {
			return err
		}
	}
	return errors.Join(o.reviewDue(ctx), o.nightly(ctx), o.sweepChats(ctx))
}

func (o *Owner) nightly(ctx context.Context) error {
	s, now, err := o.stateNow(ctx)
	if due := s.nextNight(now.Location()); err != nil || due.IsZero() || due.After(now) {
		return err
	}
	if busy, err := o.busy(ctx, now); err != nil {
		return err
	} else if busy {
		return o.changeState(ctx, func(s *state) { s.PutOffUntil = now.Add(busyRetry) })
	}
	if _, err := o.tidy(ctx, true); err != nil {
		return err
	}
	return o.restIfEmpty(ctx)
}

// closeNight leaves half a day before the next, so that a change of zone cannot bring a night twice.
func (s *state) closeNight(now time.Time) { s.NightAfter = when.Latest(now, lastNight(now).Add(day/2)) }

func (o *Owner) stateNow(ctx context.Context) (state, time.Time, error) {
	now, err := o.me.Now(ctx)
	if err != nil {
		return state{}, now, err
	}
	s, err := o.state(ctx)
	s.mend(now)
	return s, now, err
}

func (o *Owner) busy(ctx context.Context, now time.Time) (bool, error) {
	if busy := o.digest.opts.Busy; busy != nil && busy(ctx, o.me.ID()) {
		return true, nil
	}
	chats, err := all[chat](ctx, o.space, prefixChat)
	for _, c := range chats {
		if c.WorkingUntil.After(now) {
			return true, nil
		}
	}
	return false, err
}

// wake makes sure that the nights are scheduled. It comes before a write, so that a crash cannot leave memories without them.
func (o *Owner) wake(ctx context.Context) error {
	s, now, err := o.stateNow(ctx)
	if err != nil || s.Scheduled {
		return err
	}
	if err := o.changeState(ctx, func(s *state) { s.Since = when.Earliest(s.Since, now) }); err != nil {
		return err
	}
	if err := o.work.Reschedule(ctx); err != nil {
		return err
	}
	return o.changeState(ctx, func(s *state) { s.Scheduled = !s.Since.IsZero() })
}

// restIfEmpty ends the nights of a person who has nothing left to tidy.
func (o *Owner) restIfEmpty(ctx context.Context) error {
	empty := func() (bool, error) {
		found, err := o.space.Read(ctx, store.Prefix(prefixMemory).First(1), store.Prefix(prefixChat).First(1))
		return len(found) == 0 && !o.hostMemory(), err
	}
	if is, err := empty(); err != nil || !is {
		return err
	}
	if err := o.changeState(ctx, func(s *state) { s.Since, s.Scheduled = time.Time{}, false }); err != nil {
		return err
	}
	if still, err := empty(); err != nil || still {
		return err
	}
	return o.wake(ctx)
}
