package checkin

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/judge"
)

// State is where the check-in stands. The first that applies wins.
type State string

// The states, in order.
const (
	StateOff State = "off"
	// StateResting has no tell order that is on, and reads nothing.
	StateResting State = "resting"
	// StateNeedsYou can read no source until the person acts.
	StateNeedsYou State = "needs-you"
	// StateHeld has things waiting for money, for room on a plan, or for a model.
	StateHeld     State = "held"
	StateQuiet    State = "quiet"
	StateWatching State = "watching"
)

// Status is the check-in as a person sees it.
type Status struct {
	State State `json:"state"`
	// Reason explains the state in plain words, and NextStep what the person can do, if anything.
	Reason   string `json:"reason"`
	NextStep string `json:"nextStep,omitempty"`
	Settings
	LastLook time.Time `json:"lastLook,omitzero"`
	NextLook time.Time `json:"nextLook,omitzero"`
	// Looking says that a pass is at work now.
	Looking bool `json:"looking"`
	// Waiting is how many things are yet to be judged.
	Waiting  int      `json:"waiting"`
	Sources  []Health `json:"sources"`
	Channels []Health `json:"channels"`
	// Judge names the judge, and JudgeLimits says what it is known to get wrong.
	Judge       string `json:"judge,omitempty"`
	JudgeLimits string `json:"judgeLimits,omitempty"`

	// Looks, Questions and Spent are this month's, on the person's clock. Spent is what counts
	// against MonthlyLimit, which is nil when there is none.
	Looks        int        `json:"looks"`
	Questions    int        `json:"questions"`
	Spent        judge.USD  `json:"spentUsd"`
	MonthlyLimit *judge.USD `json:"monthlyLimitUsd"`
}

// Health is how one source or channel is doing.
type Health struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Error is the real cause of the failures since FailingSince.
	Error        string    `json:"error"`
	FailingSince time.Time `json:"failingSince,omitzero"`
	// NeedsYou says that only the person can mend it: a source is signed out, or a channel is gone.
	NeedsYou bool `json:"needsYou,omitempty"`
	// ReadAt is when a source was last read.
	ReadAt time.Time `json:"readAt,omitzero"`
}

func (f fault) health(name string) Health {
	return Health{Name: name, OK: f.Failures == 0, Error: f.Reason, FailingSince: f.Since, NeedsYou: f.Final}
}

// Status answers at once, even while a look hangs.
func (o *Owner) Status(ctx context.Context) (Status, error) {
	v, err := o.view(ctx)
	if err != nil {
		return Status{}, err
	}
	status := v.status()
	if accountant, ok := o.accountant(); ok {
		report, err := accountant.Report(ctx, o.id, v.now())
		if err != nil {
			return Status{}, err
		}
		status.Spent, status.MonthlyLimit = report.Months[0].Spent[spend.Unattended], report.Limits[spend.Unattended]
	}
	return status, nil
}

func (v *view) status() Status {
	now := v.now()
	if v.state.Watch != v.config.Watch {
		// The next pass will let go of the old watch.
		v.state.Sources, v.state.Hold, v.state.Flood = nil, hold{}, flood{}
	}
	month, description := v.state.Month.at(now), describe(v.judge())
	s := Status{
		Settings: v.config.Settings, Looking: v.engine.live(v.state.Lease, now), Sources: []Health{}, Channels: []Health{},
		Judge: description.Name, JudgeLimits: description.Limits, Looks: month.Looks, Questions: month.Questions,
	}
	if zone, known := v.zone(); known {
		s.TimeZone = zone.String()
	}
	if !v.state.LastLook.IsZero() {
		s.LastLook = v.local(v.state.LastLook)
	}
	if v.config.Watch != "" {
		s.Waiting = v.waiting()
		if !v.person.Paused {
			s.NextLook = v.local(v.nextLook(now))
		}
	}
	for _, name := range names(v.person.Sources) {
		health := v.state.Sources[name].Fault.health(name)
		health.ReadAt = v.state.Sources[name].ReadAt
		s.Sources = append(s.Sources, health)
	}
	for _, name := range names(v.person.Tellers) {
		s.Channels = append(s.Channels, v.state.Channels[name].Fault.health(name))
	}
	s.State, s.Reason, s.NextStep = v.standing(now, s.Sources)
	return s
}

func (v *view) standing(now time.Time, all []Health) (state State, reason, nextStep string) {
	working := slices.ContainsFunc(all, func(h Health) bool { return !h.NeedsYou })
	switch {
	case !v.config.Settings.On:
		return StateOff, "The check-in is switched off.", "Switch it on."
	case v.config.Watch == "":
		return StateResting, "No tell order is on, so nothing is read or spent.", "Say what you want to hear about."
	case len(all) == 0:
		return StateNeedsYou, "No source is connected.", "Connect a mailbox or a calendar."
	case !working:
		return StateNeedsYou, all[0].Name + " is signed out: " + all[0].Error, "Sign in to " + all[0].Name + " again."
	}
	if reason, nextStep, held := v.held(now); held {
		return StateHeld, reason, nextStep
	}
	state, reason = StateWatching, fmt.Sprintf("Watching for %s.", count(len(v.config.Orders.Watching()), "order"))
	if _, end, quiet := v.quietAround(now); quiet {
		state, reason = StateQuiet, "Quiet hours last until "+end.Format("15:04")+". Nothing is lost meanwhile."
		if v.config.mayWake() {
			reason += " Only orders marked “wake me” will sound."
		}
	}
	if v.person.Paused {
		reason += " Automatic looks are paused."
	}
	var broken []string
	for _, h := range all {
		if !h.OK {
			broken = append(broken, h.Name)
		}
		if h.NeedsYou {
			nextStep = "Sign in to " + h.Name + " again."
		}
	}
	if len(broken) > 0 {
		reason += " But " + strings.Join(broken, " and ") + " cannot be read."
	}
	return state, reason, nextStep
}

func (v *view) held(now time.Time) (reason, nextStep string, held bool) {
	h := v.state.Hold
	waiting := "Still waiting: " + count(v.waiting(), "thing") + "."
	switch {
	case v.waiting() == 0:
		return "", "", false
	case v.judge() == nil:
		headline, nextStep := holdNoModel.wording()
		return headline + ". " + waiting, nextStep, true
	case h.Cause != "":
		headline, nextStep := h.Cause.wording()
		return fmt.Sprintf("%s (%s). %s", headline, h.Fault.Reason, waiting), nextStep, true
	case now.Before(v.state.Flood.PausedUntil):
		return "Clearing a flood of mail has used today's share of the spending limit. New mail is still checked. " + waiting,
			"Raise the monthly limit to clear it sooner.", true
	}
	return "", "", false
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
