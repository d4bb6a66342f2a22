// Package cron reads classic cron expressions, follows them on a person's clock, and says them in plain words.
package cron

import (
	"errors"
	"fmt"
	"strings"
	"time"

	gocron "github.com/netresearch/go-cron"

	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/internal/when"
)

const (
	maxLength = 200
	day       = 24 * time.Hour
	allHours  = 1<<24 - 1

	// classic has five fields, and fires when either of two restricted day fields matches.
	classic = gocron.Minute | gocron.Hour | gocron.Dom | gocron.Month | gocron.Dow | gocron.Descriptor |
		gocron.DowOrDom | gocron.StepWildcard | gocron.LenientSteps | gocron.Extended | gocron.DSTSkip
)

// Schedule is a parsed expression. The zero value never fires.
type Schedule struct{ spec *gocron.SpecSchedule }

// Parse also refuses a date that never comes, such as 30 February.
func Parse(expression string) (Schedule, error) {
	s, err := parse(expression)
	if err == nil && s.spec.Next(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Schedule{}, fmt.Errorf("%.60q names a date that never comes", expression)
	}
	return s, err
}

func parse(expression string) (Schedule, error) {
	const example = `write minute, hour, day of month, month and weekday, such as "30 8 * * 1-5"`
	if len(expression) > maxLength {
		return Schedule{}, fmt.Errorf("a cron expression is at most %d bytes", maxLength)
	}
	if strings.Contains(expression, "=") {
		return Schedule{}, errors.New("a cron expression cannot name a time zone: it follows the person's")
	}
	parsed, err := gocron.MustNewParser(classic).Parse(strings.ToLower(expression))
	if err != nil {
		return Schedule{}, fmt.Errorf("%.60q is not a cron expression (%s): %s", expression, inert.Line(err.Error(), 100), example)
	}
	spec, ok := parsed.(*gocron.SpecSchedule)
	if !ok {
		return Schedule{}, fmt.Errorf("%.60q names no times on the clock: %s", expression, example)
	}
	return Schedule{spec}, nil
}

// Of is the schedule of an expression that was checked before it was stored.
func Of(expression string) Schedule {
	s, _ := parse(expression)
	return s
}

// After is the first time after t, in t's zone, and label is what the expression calls it, written in UTC.
// It follows classic cron when clocks change. What runs every hour goes by elapsed time.
// A set time comes once: at its first occurrence, or as the gap that swallows it ends.
func (s Schedule) After(t time.Time) (label, at time.Time) {
	switch {
	case s.spec == nil:
		return time.Time{}, time.Time{}
	case s.spec.Hour&allHours == allHours:
		at = s.spec.Next(t)
		return at.UTC(), at
	}
	wall := when.WallClock(t)
	for label = s.spec.Next(wall); !label.IsZero(); label = s.spec.Next(label) {
		days := int(label.Truncate(day).Sub(wall.Truncate(day)) / day)
		if at = when.OnClock(t, days, label.Hour()*60+label.Minute()); at.After(t) {
			return label, at
		}
	}
	return time.Time{}, time.Time{}
}
