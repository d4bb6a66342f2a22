package routine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/tell"
)

const (
	morning = process.MorningRoutine
	plan    = process.MorningRoutineToday
	journal = process.MorningRoutineJournal
	evening = process.EveningReview
	weekly  = process.WeeklyReview
	monthly = process.MonthlyReview
	hourly  = process.HourlyCheck
	triage  = process.HourlyCheckTriage
	refresh = process.TodayRefresh
)

// host has a function for every routine. It records their inputs and the runs that it hears of.
type host struct {
	mu      sync.Mutex
	inputs  []routine.Input
	heard   []routine.Run
	answers map[process.Key]routine.Func
}

func (s *host) do(ctx context.Context, in routine.Input) (routine.Result, error) {
	s.mu.Lock()
	s.inputs = append(s.inputs, in)
	answer := s.answers[in.Key]
	s.mu.Unlock()
	if answer != nil {
		return answer(ctx, in)
	}
	return routine.Result{Text: "Result of " + string(in.Key)}, nil
}

func (s *host) hear(_ context.Context, _ string, run routine.Run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard = append(s.heard, run)
}

// answer replaces a key's function; nil brings the usual one back.
func (s *host) answer(key process.Key, f routine.Func) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answers == nil {
		s.answers = map[process.Key]routine.Func{}
	}
	s.answers[key] = f
}

func (s *host) calls(key process.Key) []routine.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.inputs), func(in routine.Input) bool { return in.Key != key })
}

// times are when a key's function was called, on the person's clock.
func (s *host) times(key process.Key) (times []string) {
	for _, in := range s.calls(key) {
		times = append(times, in.Now.Format("Mon 15:04"))
	}
	return times
}

func (s *host) options() routine.Options {
	return routine.Options{StartOff: true, OnRun: s.hear, Work: routine.Work{
		Plan: s.do, Journal: s.do, Evening: s.do, Weekly: s.do, Monthly: s.do, Refresh: s.do, Triage: s.do, Hourly: s.do, Custom: s.do,
	}}
}

func returning(result routine.Result, err error) routine.Func {
	return func(context.Context, routine.Input) (routine.Result, error) { return result, err }
}

// world is a running engine with routines, at noon UTC on Monday 3 January 2000. All are off,
// and there are no quiet hours.
type world struct {
	*checkintest.Harness
	*host
	t    *testing.T
	opts routine.Options
	job  *routine.Routines
}

func run(t *testing.T, test func(*testing.T, *world), setUp ...func(*world)) {
	t.Helper()
	w := &world{host: &host{}, t: t}
	checkintest.Run(t, func(t *testing.T, _ *checkintest.Harness) {
		w.t = t
		require.NoError(t, w.Me.ChangeSettings(t.Context(), checkin.SettingsChange{Quiet: checkin.Removable[checkin.QuietHours]{Remove: true}}))
		test(t, w)
	}, func(h *checkintest.Harness) {
		w.Harness, w.opts = h, w.options()
		for _, change := range setUp {
			change(w)
		}
		w.wire()
	})
}

func (w *world) wire() {
	var err error
	w.job, err = routine.New(w.opts)
	require.NoError(w.t, err)
	w.Options.Jobs = []checkin.Job{w.job}
}

// restart is a new process with the present options.
func (w *world) restart() {
	w.Stop()
	w.wire()
	w.Start()
	w.Settle()
}

// downUntil stops the process, and starts it again at a later time.
func (w *world) downUntil(day, hour, minute int) {
	w.Stop()
	w.AdvanceTo(january(day, hour, minute))
	w.restart()
}

func january(day, hour, minute int) time.Time {
	return time.Date(2000, time.January, day, hour, minute, 0, 0, time.UTC)
}

// until goes on to half a minute past a time, so that what was due then has run.
func (w *world) until(day, hour, minute int) {
	w.AdvanceTo(january(day, hour, minute).Add(30 * time.Second))
}

func (w *world) mine() *routine.Owner { return w.job.For(w.Me) }

func (w *world) change(key process.Key, change routine.Change) routine.Status {
	w.t.Helper()
	status, err := w.mine().Change(w.t.Context(), key, change)
	require.NoError(w.t, err)
	return status
}

// turnOn also asks for the results to be told.
func (w *world) turnOn(keys ...process.Key) {
	w.t.Helper()
	for _, key := range keys {
		w.change(key, routine.Change{On: new(true), Tell: new(true)})
	}
}

func (w *world) add(slug, cron string) process.Key {
	w.t.Helper()
	status, err := w.mine().Add(w.t.Context(), routine.Custom{Slug: slug, Cron: cron, Prompt: "Do it", Tell: true})
	require.NoError(w.t, err)
	return status.Key
}

func (w *world) status(key process.Key) routine.Status {
	w.t.Helper()
	status, err := w.mine().Get(w.t.Context(), key)
	require.NoError(w.t, err)
	return status
}

func (w *world) runNow(key process.Key) routine.Run {
	w.t.Helper()
	run, err := w.mine().RunNow(w.t.Context(), key)
	require.NoError(w.t, err)
	return run
}

// outcomes are a routine's history, oldest first.
func (w *world) outcomes(key process.Key) (outcomes []routine.Outcome) {
	w.t.Helper()
	page, err := w.mine().History(w.t.Context(), key, checkin.Paging{})
	require.NoError(w.t, err)
	for _, run := range slices.Backward(page.Items) {
		outcomes = append(outcomes, run.Outcome)
	}
	return outcomes
}

func (w *world) observe(n int) string {
	w.t.Helper()
	ob, err := w.Me.Observe(w.t.Context(), checkin.Observation{Source: "app", Payload: json.RawMessage(fmt.Sprint(n))})
	require.NoError(w.t, err)
	return ob.ID
}

func (w *world) pending() (ids []string) {
	w.t.Helper()
	page, err := w.Me.PendingObservations(w.t.Context(), checkin.Paging{Limit: 1000})
	require.NoError(w.t, err)
	for _, ob := range page.Items {
		ids = append(ids, ob.ID)
	}
	return ids
}

// told lists the notices of one kind as "title: note".
func (w *world) told(kind tell.Kind) (notices []string) {
	w.Settle()
	for _, n := range w.Phone.Notices(kind) {
		notices = append(notices, n.Title+": "+n.Note)
	}
	return notices
}

func (w *world) moveTo(zone string) {
	w.t.Helper()
	require.NoError(w.t, w.Me.ChangeSettings(w.t.Context(), checkin.SettingsChange{TimeZone: &zone}))
	w.Settle()
}
