package briefs_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/digest/briefs"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/sources"
)

// world runs the briefs in a real engine, at noon UTC on Monday 3 January 2000, with every routine off.
type world struct {
	*checkintest.Harness
	t        *testing.T
	model    *checkintest.Model
	calendar *calendar
	opts     briefs.Options
	context  int
	mine     *routine.Owner
}

type calendar struct {
	*checkintest.Source
	events []sources.Event
}

func (c *calendar) Events(ctx context.Context, w sources.Window) ([]sources.Event, error) {
	_, err := c.Between(ctx, w)
	return slices.DeleteFunc(slices.Clone(c.events), func(e sources.Event) bool { return e.Start.Before(w.From) || !e.Start.Before(w.To) }), err
}

func run(t *testing.T, test func(*testing.T, *world), setUp ...func(*world)) {
	t.Helper()
	w := &world{model: &checkintest.Model{}, calendar: &calendar{Source: checkintest.NewSource("calendar")}, context: 128_000}
	var job *routine.Routines
	checkintest.Run(t, func(t *testing.T, h *checkintest.Harness) {
		w.t, w.mine = t, job.For(h.Me)
		test(t, w)
	}, func(h *checkintest.Harness) {
		w.Harness = h
		for _, change := range setUp {
			change(w)
		}
		var err error
		job, err = routine.New(routine.Options{Work: briefs.Work(w.opts), StartOff: true})
		require.NoError(t, err)
		priced := w.model.Priced()
		priced.Spec.Context = w.context
		h.Options.Jobs, h.Options.Models = []checkin.Job{job}, judge.Tiers{Medium: priced}
		h.Person.Sources = append(h.Person.Sources, w.calendar)
	})
}

func january(day, hour int) time.Time {
	return time.Date(2000, time.January, day, hour, 0, 0, 0, time.UTC)
}

func (w *world) mail(subject, text string) {
	w.Inbox.Add(checkintest.Mail("Ann", subject, text))
	w.Settle()
}

func (w *world) runNow(key process.Key) routine.Run {
	w.t.Helper()
	run, err := w.mine.RunNow(w.t.Context(), key)
	require.NoError(w.t, err)
	return run
}

// asked is the latest prompt with a key.
func (w *world) asked(key process.Key) judge.Prompt {
	w.t.Helper()
	for _, p := range slices.Backward(w.model.Prompts()) {
		if p.Key == key {
			return p
		}
	}
	require.FailNow(w.t, "no prompt has the key", key)
	return judge.Prompt{}
}

func (w *world) pending() int {
	w.t.Helper()
	page, err := w.Me.PendingObservations(w.t.Context(), checkin.Paging{Limit: 1000})
	require.NoError(w.t, err)
	return len(page.Items)
}

// items splits a prompt at its fence.
func items(p judge.Prompt) []string {
	word, _, _ := strings.Cut(p.User, " ")
	parts := regexp.MustCompile(`(?m)^`+word+`( \d+)?$`).Split(p.User, -1)
	parts = parts[1 : len(parts)-1]
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}
