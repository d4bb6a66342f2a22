package spend_test

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

var (
	_ spend.Spender    = (*spend.Ledger)(nil)
	_ spend.Accountant = (*spend.Ledger)(nil)

	january = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)
)

func newLedger(o spend.Options) *spend.Ledger { return spend.NewLedger(memstore.New(), o) }

func usd(amount judge.USD) *judge.USD { return &amount }

func request(worst judge.USD) spend.Request {
	return spend.Request{Owner: "me", Key: process.CheckIn, Worst: worst, At: january}
}

func requestAt(worst judge.USD, at time.Time) spend.Request {
	r := request(worst)
	r.At = at
	return r
}

// pay makes a call that costs its worst case.
func pay(t *testing.T, l *spend.Ledger, r spend.Request) {
	t.Helper()
	reservation, err := l.Allow(t.Context(), r)
	require.NoError(t, err)
	require.NoError(t, l.Record(t.Context(), reservation, r.Worst, judge.Usage{}))
}

func refusal(t *testing.T, l *spend.Ledger, r spend.Request) spend.LimitError {
	t.Helper()
	_, err := l.Allow(t.Context(), r)
	var limit *spend.LimitError
	require.ErrorAs(t, err, &limit)
	return *limit
}

func report(t *testing.T, l *spend.Ledger, now time.Time) spend.Report {
	t.Helper()
	r, err := l.Report(t.Context(), "me", now)
	require.NoError(t, err)
	return r
}

func TestAReservationCountsUntilItIsSettledOnce(t *testing.T) {
	db := memstore.New()
	reservation, err := spend.NewLedger(db, spend.Options{}).Allow(t.Context(), request(15))
	require.NoError(t, err)

	restarted := spend.NewLedger(db, spend.Options{})
	refusal(t, restarted, request(6))
	for range 2 {
		require.NoError(t, restarted.Record(t.Context(), reservation, 2, judge.Usage{InputTokens: 70, OutputTokens: 5}))
	}
	month := report(t, restarted, january).Months[0]
	assert.Equal(t, map[spend.Budget]judge.USD{spend.Unattended: 2, spend.Learning: 0}, month.Spent)
	assert.Equal(t, spend.Total{USD: 2, Calls: 1, InputTokens: 70, OutputTokens: 5}, month.ByKey[process.CheckIn])
	assert.Equal(t, judge.USD(2), month.ByDay[14])
	assert.Len(t, month.ByDay, 31)
	pay(t, restarted, request(18))
}

func TestSumsAreExact(t *testing.T) {
	l := newLedger(spend.Options{Defaults: map[spend.Budget]judge.USD{spend.Unattended: 0.3}})
	for range 3 {
		pay(t, l, request(0.1))
	}
	assert.EqualError(t, new(refusal(t, l, request(1e-12))),
		"the monthly spending limit of $0.30 for unattended work is reached, so it waits until 1 February or until the limit is raised")
}

func TestWhatAFullBudgetDoesNotHold(t *testing.T) {
	l := newLedger(spend.Options{})
	pay(t, l, request(20))
	pay(t, l, request(0))
	pay(t, l, spend.Request{Owner: "me", Key: process.CheckIn, Worst: 5, Subscription: true, At: january})
	pay(t, l, spend.Request{Owner: "me", Key: process.DashboardChat, Worst: 50, Reactive: true, At: january})
	pay(t, l, spend.Request{Owner: "me", Key: process.Learning, Worst: 1, At: january})
	pay(t, l, spend.Request{Owner: "you", Key: process.CheckIn, Worst: 20, At: january})
	assert.Equal(t, spend.Learning, refusal(t, l, spend.Request{Owner: "me", Key: process.TidyUp, Worst: 0.01, At: january}).Budget)

	month := report(t, l, january).Months[0]
	assert.Equal(t, map[spend.Budget]judge.USD{spend.Unattended: 20, spend.Learning: 1}, month.Spent)
	assert.Equal(t, judge.USD(50), month.ByKey[process.DashboardChat].USD)
	assert.Equal(t, judge.USD(71), month.ByDay[14])
}

func TestTheMonthTurnsAtThePersonsMidnight(t *testing.T) {
	for zone, turn := range map[string]string{
		"Pacific/Auckland": "2027-02-01T00:00:00+13:00",
		"America/Asuncion": "2023-10-01T01:00:00-03:00", // a midnight that daylight saving skipped
	} {
		location, err := time.LoadLocation(zone)
		require.NoError(t, err)
		midnight, err := time.Parse(time.RFC3339, turn)
		require.NoError(t, err)
		midnight = midnight.In(location)
		before := midnight.Add(-time.Second)

		l := newLedger(spend.Options{})
		pay(t, l, requestAt(20, before))
		assert.Equal(t, turn, refusal(t, l, requestAt(1, before)).Until.Format(time.RFC3339))
		assert.Zero(t, report(t, l, midnight).Months[0].Spent[spend.Unattended])
		pay(t, l, requestAt(20, midnight))
	}
}

func TestPlanRoom(t *testing.T) {
	broken := errors.New("no answer")
	for _, c := range []struct {
		used      float64
		err, want error
	}{{used: 0.79}, {used: 0.8, want: spend.ErrPlanFull}, {err: broken, want: broken}, {used: math.NaN(), want: spend.ErrInvalid}} {
		l := newLedger(spend.Options{PlanUsed: func(context.Context, string) (float64, error) { return c.used, c.err }})
		_, err := l.Allow(t.Context(), spend.Request{Owner: "me", Subscription: true})
		assert.ErrorIs(t, err, c.want)
		pay(t, l, spend.Request{Owner: "me", Subscription: true, Reactive: true})
		pay(t, l, request(1))
	}
}

func TestBadAmountsAllowNothingAndFreeNothing(t *testing.T) {
	l := newLedger(spend.Options{})
	reservation, err := l.Allow(t.Context(), request(20))
	require.NoError(t, err)
	for _, bad := range []judge.USD{-1, judge.USD(math.NaN()), judge.USD(math.Inf(1))} {
		_, err := l.Allow(t.Context(), request(bad))
		assert.ErrorIs(t, err, spend.ErrInvalid)
		assert.ErrorIs(t, l.Record(t.Context(), reservation, bad, judge.Usage{}), spend.ErrInvalid)
		assert.ErrorIs(t, l.SetLimit(t.Context(), "me", spend.Unattended, &bad), spend.ErrInvalid)
		_, err = newLedger(spend.Options{HostLimit: bad}).Allow(t.Context(), request(1))
		assert.ErrorContains(t, err, "Options.HostLimit")
	}
	refusal(t, l, request(1))
}

func TestThirteenMonthsAreKept(t *testing.T) {
	db := memstore.New()
	l := spend.NewLedger(db, spend.Options{HostLimit: 100})
	var stored []int
	for month := range 20 {
		_, err := l.Allow(t.Context(), requestAt(1, january.AddDate(0, month, 0)))
		require.NoError(t, err)
		mine, err := db.Read(t.Context(), "me", store.Prefix("spend/"))
		require.NoError(t, err)
		hosts, err := db.Read(t.Context(), store.HostOwner, store.Prefix("spend/"))
		require.NoError(t, err)
		stored = append(stored, len(mine)+len(hosts))
	}
	assert.Greater(t, stored[12], stored[11])
	assert.Equal(t, stored[12], stored[19])
	months := report(t, l, january.AddDate(0, 19, 0)).Months
	require.Len(t, months, 13)
	assert.Equal(t, []string{"2028-08", "2027-08"}, []string{months[0].Month, months[12].Month})
}

func TestAClockThatJumpsAheadAndBackFreesNothing(t *testing.T) {
	l := newLedger(spend.Options{HostLimit: 25})
	pay(t, l, request(20))
	pay(t, l, requestAt(1, january.AddDate(5, 0, 0)))
	assert.False(t, refusal(t, l, request(1)).Host)
	assert.True(t, refusal(t, l, spend.Request{Owner: "you", Worst: 6, At: january}).Host)
	assert.Equal(t, "2027-01", report(t, l, january).Months[0].Month)
}
