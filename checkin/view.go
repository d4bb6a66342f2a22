package checkin

import (
	"context"
	"time"

	"github.com/checkins/checkins/internal/when"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

// upcoming is how far ahead an event always counts as starting soon.
const upcoming = 2 * time.Hour

// view is an owner's head together with what the host has connected for them.
type view struct {
	*Owner
	head
	person Person
}

func (o *Owner) view(ctx context.Context) (*view, error) {
	h, err := o.loadHead(ctx)
	if err != nil {
		return nil, err
	}
	person, err := o.connect(ctx)
	return &view{o, h, person}, err
}

// zone is the person's own choice, or else the host's. Unknown, it is UTC.
func (v *view) zone() (zone *time.Location, known bool) {
	if name := v.config.Settings.TimeZone; name != "" {
		if zone, err := v.engine.loadZone(name); err == nil {
			return zone, true
		}
	}
	if v.person.Zone != nil {
		return v.person.Zone, true
	}
	return time.UTC, false
}

func (v *view) local(t time.Time) time.Time {
	zone, _ := v.zone()
	return t.In(zone)
}

func (v *view) now() time.Time { return v.local(v.engine.now()) }

// spell writes a time as the person would say it.
func (v *view) spell(t time.Time) string { return v.local(t).Format("Mon 2 Jan, 15:04") }

// quietAround returns the quiet stretch that holds t.
func (v *view) quietAround(t time.Time) (start, end time.Time, inside bool) {
	zone, known := v.zone()
	if !known {
		return start, end, false
	}
	return v.config.Settings.Quiet.around(t.In(zone))
}

// afterQuiet is t, or the end of the quiet hours that hold it.
func (v *view) afterQuiet(t time.Time) time.Time {
	if _, end, inside := v.quietAround(t); inside {
		return end
	}
	return t
}

// whenLooking is the first moment from t at which automatic reading and asking may go on.
func (v *view) whenLooking(t time.Time) time.Time {
	if t.IsZero() || v.config.mayWake() {
		return t
	}
	return v.afterQuiet(t)
}

// nextLook is when the next automatic look is due, and never before now.
func (v *view) nextLook(now time.Time) time.Time {
	last := v.state.LastLook
	next := when.Earliest(last.Add(v.config.Settings.interval()), v.state.EarlyLook)
	if v.state.Watch != v.config.Watch {
		next = now
	}
	for _, order := range v.config.Orders {
		// An order cannot be said to have had no match before a look that follows its date.
		if order.Until.After(last) && order.Until.Before(next) && order.EndedAt.IsZero() {
			next = order.Until
		}
	}
	return v.whenLooking(when.Latest(next, now))
}

// horizon reaches past the coming quiet hours, so that an early event is told the evening before.
func (v *view) horizon(now time.Time) time.Time {
	return when.Latest(now.Add(upcoming), v.afterQuiet(now.Add(v.config.Settings.interval())))
}

// judge returns the first judge, or nil.
func (v *view) judge() judge.Judge {
	opts := &v.engine.opts
	if opts.Judge != nil {
		return opts.Judge
	}
	if model, ok := opts.Models.For(opts.Keys.Info(process.CheckIn, v.config.Tiers).Tier); ok {
		return judge.New(model.Model, model.Spec)
	}
	return nil
}
