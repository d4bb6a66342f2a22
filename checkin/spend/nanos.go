package spend

import (
	"fmt"
	"math"
	"strconv"

	"github.com/checkins/checkins/judge"
)

// nanos is money in billionths of a dollar, so that sums are exact.
type nanos int64

const (
	dollar nanos = 1e9
	cent         = dollar / 100
	// maxUSD keeps the sum of any two amounts far from overflow.
	maxUSD judge.USD = 1e9
)

func checkAmount(what string, usd judge.USD) error {
	if !(usd >= 0 && usd <= maxUSD) {
		return fmt.Errorf("%w: %s must be from 0 to %.0f dollars, not %v", ErrInvalid, what, maxUSD, usd)
	}
	return nil
}

// toNanos takes a checked amount. One above zero stays above zero.
func toNanos(usd judge.USD) nanos {
	if usd <= 0 {
		return 0
	}
	return max(nanos(math.Round(float64(usd)*float64(dollar))), 1)
}

func (n nanos) usd() judge.USD { return judge.USD(n) / judge.USD(dollar) }

// plus neither overflows nor falls below zero.
func (n nanos) plus(change nanos) nanos { return min(max(n+change, 0), toNanos(maxUSD)) }

func (n nanos) String() string {
	if n%cent == 0 {
		return fmt.Sprintf("$%.2f", n.usd())
	}
	return "$" + strconv.FormatFloat(float64(n.usd()), 'f', -1, 64)
}
