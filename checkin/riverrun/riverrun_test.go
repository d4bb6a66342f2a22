package riverrun_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/riverrun"
	"github.com/checkins/checkins/checkin/store/memstore"
)

func TestNodesStartTogetherAndTellEachPersonOnce(t *testing.T) {
	h := newHost(t)
	for range 3 {
		h.startOn(h.newPool(1), h.options.Store, riverrun.Options{Workers: 4})
	}
	var people []person
	for i := range 40 {
		people = append(people, h.add(strconv.Itoa(i)))
		h.delayFlight(people[i])
	}
	for _, p := range people {
		h.awaitTold(p)
	}
	h.await("finished jobs are deleted", func() bool { return h.jobs("kind = 'checkins_task'") == 0 })
	for _, p := range people {
		require.Len(t, p.phone.Deliveries(), 1)
		assert.Equal(t, "Your flight is delayed, "+p.ID(), p.phone.Matches()[0].Note)
	}
	assert.Len(t, h.judge.Questions(), len(people))
}

// once is a job that is due until it has run.
type once struct{ runs atomic.Int32 }

func (*once) Name() string { return "once" }

func (o *once) Next(context.Context, *checkin.Workspace) (time.Time, error) {
	if o.runs.Load() > 0 {
		return time.Time{}, nil
	}
	return time.Unix(1, 0), nil
}

func (o *once) Run(context.Context, *checkin.Workspace) error {
	o.runs.Add(1)
	return nil
}

func (*once) Export(context.Context, *checkin.Workspace) (json.RawMessage, error) { return nil, nil }

func (*once) Restore(*checkin.Workspace, json.RawMessage) (func(context.Context) error, error) {
	return nil, nil
}

func TestTheEnginesJobsRun(t *testing.T) {
	job := &once{}
	h := newHost(t, job)
	h.startNode(riverrun.Options{})
	h.startNode(riverrun.Options{})
	h.add("anna")
	h.await("the job runs", func() bool { return job.runs.Load() > 0 })
	h.awaitRounds(2)
	assert.EqualValues(t, 1, job.runs.Load())
}

type invoiceArgs struct{}

func (invoiceArgs) Kind() string { return "invoice" }

func TestRegisterLeavesTheHostsJobsAlone(t *testing.T) {
	h := newHost(t)
	config := &river.Config{
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 1}}, Workers: river.NewWorkers(),
		JobTimeout: time.Nanosecond, PollOnly: true, Logger: slog.New(slog.DiscardHandler),
	}
	river.AddWorker(config.Workers, river.WorkFunc(func(context.Context, *river.Job[invoiceArgs]) error { return nil }))
	require.NoError(t, riverrun.Register[pgx.Tx](config, h.engine, riverrun.Options{}))

	driver := riverpgxv5.New(h.pool)
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: config.Logger})
	require.NoError(t, err)
	_, err = migrator.Migrate(t.Context(), rivermigrate.DirectionUp, nil)
	require.NoError(t, err)
	client, err := river.NewClient(driver, config)
	require.NoError(t, err)
	_, err = client.Insert(t.Context(), invoiceArgs{}, nil)
	require.NoError(t, err)
	require.NoError(t, client.Start(t.Context()))
	t.Cleanup(func() { <-client.Stopped() })

	anna := h.add("anna")
	h.delayFlight(anna)
	h.awaitTold(anna)
	h.awaitRounds(2)
	assert.Equal(t, 1, h.jobs("kind = 'invoice' AND state = 'completed'"))
}

func TestBadWiringIsRefused(t *testing.T) {
	engine, err := checkin.New(checkin.Options{Store: memstore.New(), Connect: checkin.Only(checkin.Person{})})
	require.NoError(t, err)
	assert.ErrorContains(t, riverrun.Run(t.Context(), engine, nil, riverrun.Options{}), "pool")
	assert.ErrorContains(t, riverrun.Register[pgx.Tx](&river.Config{}, nil, riverrun.Options{}), "engine")
	assert.ErrorContains(t, riverrun.Register[pgx.Tx](&river.Config{}, engine, riverrun.Options{Workers: -1}), "Options.Workers")

	config := &river.Config{LeaderElectionDisabled: true}
	require.NoError(t, riverrun.Register[pgx.Tx](config, engine, riverrun.Options{}))
	assert.Empty(t, config.PeriodicJobs, "River refuses them on a client that cannot lead")
	assert.ErrorContains(t, riverrun.Register[pgx.Tx](config, engine, riverrun.Options{}), "already registered")
}
