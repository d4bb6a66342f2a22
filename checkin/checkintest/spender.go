package checkintest

import (
	"context"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/judge"
)

// Spender allows everything until it is made to fail, as with a [*spend.LimitError].
type Spender struct {
	recorder[Charge]
}

// Charge is one settled call.
type Charge struct {
	spend.Request
	Cost judge.USD
}

// Allow implements [spend.Spender].
func (s *Spender) Allow(_ context.Context, r spend.Request) (spend.Reservation, error) {
	return spend.Reservation{Request: r}, s.failure()
}

// Record implements [spend.Spender].
func (s *Spender) Record(_ context.Context, r spend.Reservation, cost judge.USD, _ judge.Usage) error {
	s.record(Charge{r.Request, cost})
	return nil
}

// Charges are the calls settled so far.
func (s *Spender) Charges() []Charge { return s.recorded() }
