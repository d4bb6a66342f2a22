package checkin

import (
	"context"
	"encoding/json"
	"time"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/judge"
)

// Settings are the person's own choices for the check-in.
type Settings struct {
	On bool `json:"on"`
	// EveryMinutes is the interval between looks, from 15 to 240.
	EveryMinutes int `json:"everyMinutes"`
	// Quiet is nil when there are no quiet hours.
	Quiet *QuietHours `json:"quiet"`
	// TimeZone is an IANA name, or empty until it is known.
	TimeZone string `json:"timeZone"`
	// Previews off keeps sender, subject, note and order out of notifications.
	Previews bool `json:"previews"`
	// DailyLimit is how many notifications may sound in any 24 hours, from 0 to 100.
	DailyLimit int `json:"dailyLimit"`
}

func defaultSettings() Settings {
	return Settings{On: true, EveryMinutes: 30, Quiet: &QuietHours{At(22, 0), At(7, 0)}, Previews: true, DailyLimit: 12}
}

func (s Settings) interval() time.Duration { return time.Duration(s.EveryMinutes) * time.Minute }

func (c *CheckIns) checkSettings(s Settings) error {
	switch {
	case s.EveryMinutes < 15 || s.EveryMinutes > 240:
		return invalid("everyMinutes must be from 15 to 240, not %d", s.EveryMinutes)
	case s.DailyLimit < 0 || s.DailyLimit > 100:
		return invalid("dailyLimit must be from 0 to 100, not %d", s.DailyLimit)
	case s.Quiet != nil && (!s.Quiet.From.Valid() || !s.Quiet.To.Valid()):
		return invalid("quiet hours must be from 00:00 to 23:59")
	case s.TimeZone == "":
		return nil
	}
	_, err := c.loadZone(s.TimeZone)
	return err
}

// SettingsChange holds the settings to change; the rest stay.
type SettingsChange struct {
	On           *bool                 `json:"on"`
	EveryMinutes *int                  `json:"everyMinutes"`
	Quiet        Removable[QuietHours] `json:"quiet"`
	TimeZone     *string               `json:"timeZone"`
	Previews     *bool                 `json:"previews"`
	DailyLimit   *int                  `json:"dailyLimit"`
	// MonthlyLimit caps unattended work, and LearningLimit caps learning and the tidy-up.
	MonthlyLimit  Removable[judge.USD] `json:"monthlyLimitUsd"`
	LearningLimit Removable[judge.USD] `json:"learningLimitUsd"`
}

// Removable is a change to a setting that may also be taken away, as JSON's null does.
// The zero value changes nothing.
type Removable[T any] struct {
	To     *T
	Remove bool
}

// UnmarshalJSON reads a value or null.
func (r *Removable[T]) UnmarshalJSON(data []byte) error {
	r.Remove = string(data) == "null"
	return json.Unmarshal(data, &r.To)
}

func (r Removable[T]) given() bool { return r.To != nil || r.Remove }

// UnmarshalJSON refuses a half-given pair, which would otherwise mean midnight.
func (q *QuietHours) UnmarshalJSON(data []byte) error {
	var given struct{ From, To *TimeOfDay }
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	if given.From == nil || given.To == nil {
		return invalid("quiet hours need both from and to")
	}
	*q = QuietHours{*given.From, *given.To}
	return nil
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (s Settings) with(change SettingsChange) Settings {
	assign(&s.On, change.On)
	assign(&s.EveryMinutes, change.EveryMinutes)
	assign(&s.TimeZone, change.TimeZone)
	assign(&s.Previews, change.Previews)
	assign(&s.DailyLimit, change.DailyLimit)
	if change.Quiet.given() {
		s.Quiet = change.Quiet.To
	}
	return s
}

// ChangeSettings applies a change, or none of it if any part is invalid. It never waits for a look.
func (o *Owner) ChangeSettings(ctx context.Context, change SettingsChange) error {
	if err := o.engine.checkSettings(defaultSettings().with(change)); err != nil {
		return err
	}
	if err := o.setLimits(ctx, map[spend.Budget]Removable[judge.USD]{
		spend.Unattended: change.MonthlyLimit, spend.Learning: change.LearningLimit,
	}); err != nil {
		return err
	}
	return o.configure(ctx, func(c *config) error {
		c.Settings = c.Settings.with(change)
		return nil
	})
}
