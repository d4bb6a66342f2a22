package checkin

import (
	"errors"
	"time"

	"github.com/checkins/checkins/checkin/spend"
)

// holdCause is why things wait although it is their turn.
type holdCause string

const (
	holdNoModel holdCause = "no-model"
	holdKey     holdCause = "key"
	holdOutage  holdCause = "outage"
	holdLimit   holdCause = "limit"
	holdPlan    holdCause = "plan"
	holdSpender holdCause = "spender"
)

// wording gives the hold's headline and the person's next step, if they have one.
func (c holdCause) wording() (headline, nextStep string) {
	switch c {
	case holdNoModel:
		return "No model is set up", "Set up a model."
	case holdKey:
		return "The model's key or set-up no longer works", "Check the model's key, name and account."
	case holdLimit:
		return "The spending limit is reached", "Raise the monthly limit, or wait for the month to turn."
	case holdPlan:
		return "The model's subscription is nearly used up", ""
	case holdSpender:
		return "Spending cannot be checked", ""
	}
	return "The model is not answering", ""
}

func (c holdCause) aboutMoney() bool { return c == holdLimit || c == holdPlan || c == holdSpender }

// hold is the reason that the queue is not moving.
type hold struct {
	Cause   holdCause `json:"cause,omitempty"`
	Fault   fault     `json:"fault,omitzero"`
	RetryAt time.Time `json:"retryAt,omitzero"`
}

func (p *pass) holdForMoney(cause error) error {
	kind := holdSpender
	if _, atLimit := errors.AsType[*spend.LimitError](cause); atLimit {
		kind = holdLimit
	} else if errors.Is(cause, spend.ErrPlanFull) {
		kind = holdPlan
	}
	// Asking the spender is free, so there is no need to back off.
	return p.holdFor(kind, cause, time.Minute)
}

// holdFor stops asking for wait, or with back-off when that is zero, and tells the person once.
func (p *pass) holdFor(kind holdCause, cause error, wait time.Duration) error {
	p.noteFailure(cause)
	return p.commit(func(t *txn) error {
		h := &p.state.Hold
		if h.Cause != kind {
			*h = hold{Cause: kind}
		}
		h.Fault.note(t.now, cause, kind == holdNoModel || kind == holdKey || kind == holdLimit)
		h.RetryAt = t.now.Add(wait)
		if wait == 0 {
			h.RetryAt = t.now.Add(backoff(h.Fault.Failures, 15*time.Second, 15*time.Minute))
		}
		// When the hold lifts, everything that waited goes on.
		p.state.Looking = true

		due := h.Fault.dueToTell(t.now)
		if month := p.state.Month.at(p.local(t.now)); kind == holdLimit {
			due, month.LimitTold = !month.LimitTold, true
		}
		if due {
			h.Fault.Told = true
			headline, nextStep := kind.wording()
			p.alert(t, headline, "New things are waiting, and none is lost. "+nextStep+" The cause: "+h.Fault.Reason)
		}
		return nil
	})
}

// recheckMoney tries again at once after a change that may have raised a limit.
func (p *pass) recheckMoney() {
	p.state.Flood.PausedUntil = time.Time{}
	if p.state.Hold.Cause.aboutMoney() {
		p.state.Hold.RetryAt = time.Time{}
	}
}
