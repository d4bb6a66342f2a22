package routine

import (
	"strings"
	"time"

	"github.com/netresearch/go-cron"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/internal/when"
)

const (
	maxCron = 200
	// cronGrace is how late a custom routine is still worth running.
	cronGrace = 12 * time.Hour
	allHours  = 1<<24 - 1

	// classicCron has five fields, and fires when either of two restricted day fields matches.
	classicCron = cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor |
		cron.DowOrDom | cron.StepWildcard | cron.LenientSteps | cron.Extended | cron.DSTSkip
)

func parseCron(expression string) (*cron.SpecSchedule, error) {
	const example = `write minute, hour, day of month, month and weekday, such as "30 8 * * 1-5"`
	if len(expression) > maxCron {
		return nil, invalid("a cron expression is at most %d bytes", maxCron)
	}
	if strings.Contains(expression, "=") {
		return nil, invalid("a cron expression cannot name a time zone: it follows the person's")
	}
	parsed, err := cron.MustNewParser(classicCron).Parse(strings.ToLower(expression))
	if err != nil {
		return nil, invalid("%.60q is not a cron expression (%s): %s", expression, inert.Line(err.Error(), 100), example)
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, invalid("%.60q names no times on the clock: %s", expression, example)
	}
	return spec, nil
}

// checkCron also refuses a date that never comes, such as 30 February.
func checkCron(expression string) error {
	spec, err := parseCron(expression)
	if err == nil && spec.Next(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return invalid("%.60q names a date that never comes", expression)
	}
	return err
}

// onCron keeps a slot open until the next, within cronGrace.
func onCron(expression string) schedule {
	spec, err := parseCron(expression)
	if err != nil {
		return func(time.Time) slot { return slot{} } // Only a checked expression is ever stored.
	}
	return func(t time.Time) slot {
		label, at := cronAfter(spec, t)
		if at.IsZero() {
			return slot{}
		}
		_, next := cronAfter(spec, at)
		return slot{label, at, when.Earliest(next, at.Add(cronGrace))}
	}
}

// cronAfter follows classic cron when clocks change. What runs every hour goes by elapsed
// time. A set time comes once: at its first occurrence, or as the gap that swallows it ends.
func cronAfter(spec *cron.SpecSchedule, t time.Time) (label, at time.Time) {
	if spec.Hour&allHours == allHours {
		at = spec.Next(t)
		return at.UTC(), at
	}
	for label = spec.Next(wallClock(t)); !label.IsZero(); label = spec.Next(label) {
		days := int(dateOf(label).Sub(dateOf(t)) / day)
		if at = checkin.At(label.Hour(), label.Minute()).On(t, days); at.After(t) {
			return label, at
		}
	}
	return time.Time{}, time.Time{}
}
