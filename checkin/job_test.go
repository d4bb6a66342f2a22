package checkin_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/tell"
)

// morningJob announces a report at 08:00 each day, and takes a minute over it.
type morningJob struct {
	sync.Mutex
	last     time.Time
	starts   []string
	failures int
}

func withJob(job checkin.Job) func(*checkintest.Harness) {
	return func(h *checkintest.Harness) { h.Options.Jobs = []checkin.Job{job} }
}

func (*morningJob) Name() string { return "morning" }

func (j *morningJob) Next(ctx context.Context, w *checkin.Workspace) (time.Time, error) {
	now, err := w.Owner().Now(ctx)
	j.Lock()
	defer j.Unlock()
	if j.last.IsZero() {
		j.last = now
	}
	return checkin.At(8, 0).On(j.last.In(now.Location()), 1), err
}

func (j *morningJob) Run(ctx context.Context, w *checkin.Workspace) error {
	j.Lock()
	j.starts = append(j.starts, time.Now().UTC().Format("02 15:04"))
	j.Unlock()
	if err := w.Announce(ctx, time.Now().Format(time.DateOnly), tell.Report("Good morning", "All is well.", "you turned it on.")); err != nil {
		return err
	}
	time.Sleep(time.Minute)
	j.Lock()
	defer j.Unlock()
	if j.failures > 0 {
		j.failures--
		panic("broken")
	}
	j.last = time.Now()
	return ctx.Err()
}

func (j *morningJob) Export(context.Context, *checkin.Workspace) (json.RawMessage, error) {
	j.Lock()
	defer j.Unlock()
	return json.Marshal(j.last)
}

func (j *morningJob) Restore(_ *checkin.Workspace, part json.RawMessage) (func(context.Context) error, error) {
	var last time.Time
	return func(context.Context) error {
		j.Lock()
		defer j.Unlock()
		j.last = last
		return nil
	}, json.Unmarshal(part, &last)
}

func TestAJobRunsOnceAcrossEnginesAndFollowsTheZone(t *testing.T) {
	job := &morningJob{}
	run(t, func(t *testing.T, w world) {
		second := must(checkin.New(w.Options))
		go func() { assert.NoError(t, second.Run(w.ctx)) }()
		w.set(checkin.SettingsChange{On: new(false)})
		w.Advance(day)
		w.set(checkin.SettingsChange{TimeZone: new("America/New_York")})
		w.Advance(26 * time.Hour)
		assert.Equal(t, []string{"04 08:00", "05 13:00"}, job.starts)
		assert.Len(t, w.Phone.Notices(tell.KindReport), 2, "a job can tell while the check-in is off")
	}, withJob(job))
}

func TestAFailedJobIsRetriedAndAnnouncesOnce(t *testing.T) {
	job := &morningJob{failures: 2}
	watching(t, func(t *testing.T, w world) {
		w.until(8, 0)
		do := func(context.Context) error { return errors.New("it ran") }
		require.ErrorIs(t, w.Me.Workspace("morning").Exclusive(w.ctx, do), checkin.ErrBusy)
		w.Advance(time.Hour)
		assert.Equal(t, []string{"04 08:00", "04 08:01", "04 08:03"}, job.starts)
		assert.Len(t, w.Phone.Notices(), 1)
		require.EqualError(t, w.Me.Workspace("morning").Exclusive(w.ctx, do), "it ran")
	}, withJob(job))
}

func TestTickRunsJobsAndDeliversWhatTheyAnnounce(t *testing.T) {
	run(t, func(t *testing.T, w world) {
		w.Stop()
		w.add(flightOrder)
		require.NoError(t, w.Engine.Tick(w.ctx))
		w.until(9, 0)
		require.NoError(t, w.Engine.Tick(w.ctx))
		assert.Len(t, w.Phone.Notices(tell.KindReport), 1)
	}, withJob(&morningJob{}))
}
