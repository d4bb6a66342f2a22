package checkin

import (
	"context"
	"time"

	"github.com/checkins/checkins/checkin/store"
)

// clockSlack is how far clocks may disagree before one counts as set back.
const clockSlack = 2 * time.Minute

// noticeClockSetBack wakes everyone, whose due times would otherwise lie far ahead.
func (c *CheckIns) noticeClockSetBack(ctx context.Context, now time.Time) error {
	last := c.lastDue.Swap(&now)
	if last == nil || last.Sub(now) < clockSlack {
		return nil
	}
	for after := ""; ; {
		owners, err := c.opts.Store.Owners(ctx, after, duePage)
		for _, after = range owners {
			if err == nil && after != store.HostOwner {
				err = c.For(after).Wake(ctx)
			}
		}
		if err != nil {
			c.lastDue.Store(last)
		}
		if err != nil || len(owners) < duePage {
			return err
		}
	}
}

// followClock comes before a pass's first step and before each commit, which would hide that the clock was set back.
func (p *pass) followClock(now time.Time) {
	p.state.followClockBack(now)
	p.state.Written, p.started = now, earliest(p.started, now)
}

// followClockBack ends every wait that was set by a clock which has since been set back.
func (s *state) followClockBack(now time.Time) {
	if latest(s.Written, s.LastRound).Sub(now) < clockSlack {
		return
	}
	var never time.Time
	s.LastLook, s.LastRound, s.NextSweep, s.Schedule = never, earliest(s.LastRound, now), now, ""
	s.Hold.RetryAt, s.Model.FallbackUntil, s.Flood.PausedUntil = never, never, never
	for name, source := range s.Sources {
		source.RestUntil, source.NotBefore = never, never
		source.Since = earliest(source.Since, now)
		s.Sources[name] = source
	}
	for name, channel := range s.Channels {
		channel.NotBefore, channel.Sounds = never, channel.Sounds.notAfter(now)
		s.Channels[name] = channel
	}
	t := &s.Telling
	t.LastSummary, t.Sounds, t.NightSounds = never, t.Sounds.notAfter(now), t.NightSounds.notAfter(now)
	if !t.NextSend.IsZero() {
		t.NextSend = now
	}
}

// notAfter still counts a sound that seems to lie ahead, as one made now.
func (s sounds) notAfter(now time.Time) sounds {
	moved := make(sounds, len(s))
	for i, at := range s {
		moved[i] = earliest(at, now)
	}
	return moved
}
