package checkin

import (
	"slices"
	"time"
)

const (
	soundsPerInterval = 3
	soundsPerNight    = 3
)

// noise is what has sounded by day, and in quiet hours.
type noise struct {
	Sounds      sounds `json:"sounds,omitempty"`
	NightSounds sounds `json:"nightSounds,omitempty"`
}

// takeSound uses a sound of the day's or the night's, if one is left.
func (p *pass) takeSound(n *noise, now time.Time) bool {
	if dusk, quiet := p.hushed(now); quiet {
		return n.NightSounds.takeAtNight(now, dusk)
	}
	return n.Sounds.take(now, p.config.Settings)
}

// sounds are the times of the last day's notifications.
type sounds []time.Time

func (s sounds) since(t time.Time) sounds {
	return slices.DeleteFunc(slices.Clone(s), func(at time.Time) bool { return !at.After(t) })
}

// take uses a sound if the settings leave one.
func (s *sounds) take(now time.Time, settings Settings) bool {
	today := s.since(now.Add(-day))
	if len(today) >= settings.DailyLimit || len(today.since(now.Add(-settings.interval()))) >= soundsPerInterval {
		return false
	}
	*s = append(today, now)
	return true
}

// takeAtNight uses one of the sounds that "wake me" orders have in the quiet hours that began at dusk.
func (s *sounds) takeAtNight(now, dusk time.Time) bool {
	tonight := s.since(dusk.Add(-time.Nanosecond))
	if len(tonight) >= soundsPerNight {
		return false
	}
	*s = append(tonight, now)
	return true
}
