package spend_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge"
)

func TestAPersonChangesAndRemovesTheirLimit(t *testing.T) {
	l := newLedger(spend.Options{})
	require.NoError(t, l.SetLimit(t.Context(), "me", spend.Unattended, usd(0)))
	refusal(t, l, request(0.01))
	require.NoError(t, l.SetLimit(t.Context(), "me", spend.Unattended, nil))
	pay(t, l, request(500))

	r := report(t, l, january)
	assert.Equal(t, map[spend.Budget]*judge.USD{spend.Unattended: nil, spend.Learning: usd(1)}, r.Limits)
	assert.Equal(t, map[spend.Budget]*judge.USD{spend.Unattended: usd(20), spend.Learning: usd(1)}, r.Defaults)
	assert.ErrorIs(t, l.SetLimit(t.Context(), "me", "holidays", usd(1)), spend.ErrInvalid)
}

func TestTheCeilingBindsEveryWayOfGettingALimit(t *testing.T) {
	db := memstore.New()
	free, capped := spend.NewLedger(db, spend.Options{}), spend.NewLedger(db, spend.Options{Ceiling: 5})
	assert.Equal(t, judge.USD(5), refusal(t, capped, request(6)).Limit, "the default")

	assert.NoError(t, capped.CheckLimit(spend.Unattended, usd(5)))
	assert.ErrorContains(t, capped.SetLimit(t.Context(), "me", spend.Unattended, usd(5.01)), "at most $5.00")
	assert.ErrorIs(t, capped.SetLimit(t.Context(), "me", spend.Learning, nil), spend.ErrInvalid)

	require.NoError(t, free.SetLimit(t.Context(), "me", spend.Unattended, nil))
	assert.Equal(t, judge.USD(5), refusal(t, capped, request(6)).Limit, "a limit from before the ceiling")

	backup, err := free.Export(t.Context(), "me")
	require.NoError(t, err)
	require.NoError(t, capped.Restore(t.Context(), "me", backup))
	assert.Equal(t, usd(5), report(t, free, january).Limits[spend.Unattended], "a restored limit")
}

func TestRestoreKeepsTheLargerSpend(t *testing.T) {
	old, december := newLedger(spend.Options{}), january.AddDate(0, -1, 0)
	pay(t, old, requestAt(7.000000001, december))
	pay(t, old, request(2))
	require.NoError(t, old.SetLimit(t.Context(), "me", spend.Learning, usd(3)))
	backup, err := old.Export(t.Context(), "me")
	require.NoError(t, err)

	l := newLedger(spend.Options{})
	require.NoError(t, l.Restore(t.Context(), "me", backup))
	assert.Equal(t, report(t, old, january), report(t, l, january))

	pay(t, l, request(4))
	before := report(t, l, january)
	require.NoError(t, l.Restore(t.Context(), "me", backup))
	assert.Equal(t, before, report(t, l, january))
	assert.Equal(t, judge.USD(6), before.Months[0].Spent[spend.Unattended])
}

func TestAnEmptyLedgerRoundTrips(t *testing.T) {
	l := newLedger(spend.Options{})
	backup, err := l.Export(t.Context(), "me")
	require.NoError(t, err)
	require.NoError(t, l.Restore(t.Context(), "me", backup))
	require.NoError(t, l.SetLimit(t.Context(), "me", spend.Unattended, usd(1)))
}

func TestABadExportChangesNothing(t *testing.T) {
	l := newLedger(spend.Options{})
	before := report(t, l, january)
	const sound = `{"limits":{"unattended":99},"months":[{"month":"2027-01","spent":{"unattended":3}},`
	for _, export := range []string{
		``, `null`, `{}`, `[]`,
		`{"limits":{"unattended":-1},"months":[]}`,
		`{"limits":{"holidays":1},"months":[]}`,
		sound + `{"month":"2027-01"}]}`,
		sound + `{"month":"2026-13"}]}`,
		sound + `{"month":"2026-12","spent":{"learning":-1}}]}`,
		sound + `{"month":"2026-12","byKey":{"checkin":{"usd":1e30}}}]}`,
		sound + `{"month":"2026-02","byDay":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}]}`,
	} {
		assert.ErrorIs(t, l.Restore(t.Context(), "me", json.RawMessage(export)), spend.ErrInvalid, export)
	}
	assert.Equal(t, before, report(t, l, january))
}

// A host puts its own model calls under the same limit.
func ExampleLedger() {
	ctx := context.Background()
	ledger := spend.NewLedger(memstore.New(), spend.Options{})
	request := spend.Request{Owner: "me", Key: "agent.task", Worst: 15, At: january}

	reservation, err := ledger.Allow(ctx, request)
	if err != nil {
		panic(err)
	}
	// The model is called here, and turns out to cost $8.
	if err := ledger.Record(ctx, reservation, 8, judge.Usage{}); err != nil {
		panic(err)
	}

	_, err = ledger.Allow(ctx, request)
	fmt.Println(err)
	// Output: the monthly spending limit of $20.00 for unattended work is reached, so it waits until 1 February or until the limit is raised
}
