package checkin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	// overdue is how late a look may be before the doctor suspects that nothing is running.
	overdue = 10 * time.Minute
	// lostFor is how long the doctor mentions a delivery that failed for good.
	lostFor = 3 * day
)

// Level sums up the doctor's findings.
type Level string

// The levels. The doctor gives none when the check-in is off or resting.
const (
	LevelFine     Level = "fine"
	LevelWarning  Level = "warning"
	LevelHeld     Level = "held"
	LevelNeedsYou Level = "needs-you"
)

// Diagnosis is the doctor's findings.
type Diagnosis struct {
	Level  Level   `json:"level,omitempty"`
	Checks []Check `json:"checks"`
	// Fixed is set by Repair when something that was wrong now works.
	Fixed bool `json:"fixed,omitempty"`
}

// Check is one finding. Problem and Fix are empty when it is OK.
type Check struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

func check(name string, ok bool, problem, fix string) Check {
	if ok {
		return Check{Name: name, OK: true}
	}
	return Check{name, false, problem, fix}
}

// Doctor says what could keep the person from being told, each with its fix.
// It reads only what is stored, and says nothing when the check-in is off or resting.
func (o *Owner) Doctor(ctx context.Context) (Diagnosis, error) {
	v, err := o.view(ctx)
	if err != nil || v.config.Watch == "" {
		return Diagnosis{Checks: []Check{}}, err
	}
	status, now := v.status(), v.now()
	d := Diagnosis{Level: LevelFine, Checks: slices.Concat(sourceChecks(status), v.judgeChecks(now), v.channelChecks(status, now), v.clockChecks(now))}
	switch {
	case status.State == StateNeedsYou:
		d.Level = LevelNeedsYou
	case status.State == StateHeld:
		d.Level = LevelHeld
	case slices.ContainsFunc(d.Checks, func(c Check) bool { return !c.OK }):
		d.Level = LevelWarning
	}
	return d, nil
}

// Repair looks again at once, and reports a fix only if that look shows one.
func (o *Owner) Repair(ctx context.Context) (Diagnosis, error) {
	before, err := o.Doctor(ctx)
	if err != nil {
		return before, err
	}
	if _, err := o.Look(ctx); err != nil {
		return before, err
	}
	after, err := o.Doctor(ctx)
	mended := slices.ContainsFunc(before.Checks, func(c Check) bool {
		return !c.OK && slices.Contains(after.Checks, Check{Name: c.Name, OK: true})
	})
	after.Fixed = mended && after.Level != LevelNeedsYou && after.Level != LevelHeld
	return after, err
}

func sourceChecks(status Status) []Check {
	checks := []Check{check("sources", len(status.Sources) > 0, "No source is connected.", "Connect a mailbox or a calendar.")}
	for _, source := range status.Sources {
		fix := "Check that it can be reached. It will be caught up when it is back."
		if source.NeedsYou {
			fix = "Sign in to " + source.Name + " again."
		}
		checks = append(checks, check("source: "+source.Name, source.OK, source.Name+" cannot be read: "+source.Error, fix))
	}
	return checks
}

func (v *view) judgeChecks(now time.Time) []Check {
	reason, fix, held := v.held(now)
	fix = cmp.Or(fix, "Nothing is lost, and it is tried again by itself. If it lasts, check the model's service.")
	money := v.state.Hold.Cause.aboutMoney() || v.state.Hold.Cause == ""
	model := check("model", !held || money, reason, fix)
	if first := v.state.Model.First; v.judge() == nil {
		headline, fix := holdNoModel.wording()
		model, held = check("model", false, headline+".", fix), false
	} else if model.OK && first.Failures > 0 {
		model = check("model", false, "The fallback model is standing in: "+first.Reason, "Check the first model's key and service.")
	}
	return []Check{
		model,
		check("spending", !held || !money, reason, fix),
		check("queue", v.waiting() < v.engine.opts.QueueLimit, "The queue is full, so reading has paused.", "Mend what holds up the model. Reading then goes on from where it stopped."),
	}
}

func (v *view) channelChecks(status Status, now time.Time) []Check {
	checks := []Check{check("channels", len(status.Channels) > 0, "Notices are listed here and sent nowhere.", "Turn on notifications, or add a channel.")}
	for _, channel := range status.Channels {
		c := check("channel: "+channel.Name, channel.OK, "Notices are not reaching "+channel.Name+": "+channel.Error, "Check the channel. Deliveries are retried for three days.")
		if lost := v.state.Channels[channel.Name]; channel.NeedsYou {
			c.Fix = "Set it up again, or remove it."
		} else if channel.OK && now.Sub(lost.LostAt) < lostFor {
			c = check(c.Name, false, fmt.Sprintf("A notice failed for good on %s: %s", v.spell(lost.LostAt), lost.Lost), "Read it in the told list.")
		}
		checks = append(checks, c)
	}
	return checks
}

func (v *view) clockChecks(now time.Time) []Check {
	_, known := v.zone()
	return []Check{
		check("time zone", known, "Your time zone is not known, so there are no quiet hours.", "Set your time zone."),
		check("schedule", v.due.IsZero() || now.Sub(v.due) < overdue, "A look has been overdue since "+v.spell(v.due)+".", "Check that the host is running, and calls Run or Tick."),
	}
}
