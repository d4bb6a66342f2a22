package checkin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/internal/errtext"
	"github.com/checkins/checkins/judge"
)

const spenderTimeout = 20 * time.Second

var errNoAccountant = invalid("this host keeps its own spending limits, which cannot be read or changed here")

// errNotApproved marks a call that was never made, because the spender said no or did not answer.
var errNotApproved = errors.New("the spending was not approved")

func (o *Owner) accountant() (spend.Accountant, bool) {
	accountant, ok := o.engine.opts.Spender.(spend.Accountant)
	return accountant, ok
}

// Spending reports the person's limits and their last 13 months, by day and by process key.
// It needs a Spender that is a [spend.Accountant], as the built-in ledger is.
func (o *Owner) Spending(ctx context.Context) (spend.Report, error) {
	accountant, ok := o.accountant()
	if !ok {
		return spend.Report{}, errNoAccountant
	}
	now, err := o.Now(ctx)
	if err != nil {
		return spend.Report{}, err
	}
	return accountant.Report(ctx, o.id, now)
}

func (o *Owner) setLimits(ctx context.Context, changes map[spend.Budget]Removable[judge.USD]) error {
	accountant, ok := o.accountant()
	for budget, change := range changes {
		switch {
		case !change.given():
			delete(changes, budget)
		case !ok:
			return errNoAccountant
		default:
			if err := accountant.CheckLimit(budget, change.To); err != nil {
				return errtext.Of(ErrInvalid, err)
			}
		}
	}
	for budget, change := range changes {
		if err := accountant.SetLimit(ctx, o.id, budget, change.To); err != nil {
			return err
		}
	}
	return nil
}

// assumedLimit sizes a flood's share where the spender does not show its books.
const assumedLimit judge.USD = 20

// moneyLeft is what remains of the month's limit on unattended work.
func (o *Owner) moneyLeft(ctx context.Context, now time.Time) (left judge.USD, limited bool, err error) {
	accountant, ok := o.accountant()
	if !ok {
		return assumedLimit, true, nil
	}
	report, err := accountant.Report(ctx, o.id, now)
	if limit := report.Limits[spend.Unattended]; err == nil && limit != nil {
		return *limit - report.Months[0].Spent[spend.Unattended], true, nil
	}
	return 0, false, err
}

// bill is what one model call came to.
type bill struct {
	cost  judge.USD
	usage judge.Usage
}

// pay reserves the worst case, makes the call, and settles even when the call failed.
func (o *Owner) pay(ctx context.Context, request spend.Request, things int, call func() (bill, error)) (bill, error) {
	spender := o.engine.opts.Spender
	request.Owner = o.id
	reservation, err := bounded(ctx, spenderTimeout, func(ctx context.Context) (spend.Reservation, error) {
		return spender.Allow(ctx, request)
	})
	if err != nil {
		return bill{}, errtext.Of(errNotApproved, err)
	}
	began := o.engine.now()
	b, err := call()
	if b == (bill{}) && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errPanicked)) {
		b.cost = request.Worst
	}
	o.emit(Event{Kind: EventQuestion, Name: string(request.Key), Duration: o.engine.now().Sub(began), Things: things, Usage: b.usage, Cost: b.cost, Err: err})
	_, unsettled := bounded(context.WithoutCancel(ctx), spenderTimeout, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, spender.Record(ctx, reservation, b.cost, b.usage)
	})
	if unsettled != nil {
		// The worst case stays counted, and the answer is too good to throw away.
		o.emit(Event{Kind: EventFailure, Err: fmt.Errorf("recording what a call cost: %w", unsettled)})
	}
	return b, err
}
