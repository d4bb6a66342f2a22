package sourcetest

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources"
)

type fault string

// journal is an account whose source is sound but for one fault.
type journal struct {
	fault   fault
	mu      sync.Mutex
	things  []sources.Thing
	changed chan struct{}
}

func newFixture(f fault) Fixture {
	j := &journal{fault: f, changed: make(chan struct{}, 100)}
	return Fixture{
		Open: func() sources.TriggerSource { return &journalSource{journal: j} },
		Add: func(marker string, now time.Time) {
			j.mu.Lock()
			defer j.mu.Unlock()
			j.things = append(j.things, sources.Thing{ID: marker, Title: marker, At: now})
			j.changed <- struct{}{}
		},
	}
}

type journalSource struct {
	*journal
	position int
	started  bool
}

func (s *journalSource) Name() string {
	if s.fault == "random name" {
		return rand.Text()
	}
	return "journal"
}

func (s *journalSource) Check(ctx context.Context, req sources.Request) (sources.Page, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil && s.fault != "ignores its context" {
		return sources.Page{}, ctx.Err()
	}
	from := s.start(req)
	to := min(from+10, len(s.things))
	s.position, s.started = to, true
	page := sources.Page{Cursor: strconv.Itoa(to), More: to < len(s.things)}
	for _, thing := range s.things[from:to] {
		if s.fault == "random ids" {
			thing.ID = rand.Text()
		}
		if !thing.At.Before(req.Since) || s.fault == "ignores Since" {
			page.Things = append(page.Things, thing)
		}
	}
	return s.spoil(page), nil
}

func (s *journalSource) start(req sources.Request) int {
	switch {
	case s.fault == "keeps its own position":
		return s.position
	case s.fault == "reports everything always":
		return 0
	case s.fault == "starts from now" && req.Cursor == "", s.fault == "skips after a restart" && !s.started:
		return len(s.things)
	}
	from, _ := strconv.Atoi(req.Cursor)
	return from
}

func (s *journalSource) spoil(page sources.Page) sources.Page {
	switch {
	case s.fault == "saves the newest position":
		page.Cursor = strconv.Itoa(len(s.things))
	case s.fault == "forgets More":
		page.More = false
	case s.fault == "empty cursor when quiet" && len(page.Things) == 0:
		page.Cursor = ""
	case s.fault == "huge cursor":
		page.Cursor = strings.Repeat("0", 10_000) + page.Cursor
	}
	return page
}

func (s *journalSource) Watch(ctx context.Context, wake func()) error {
	if s.fault != "silent at the start" {
		wake()
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.changed:
			if s.fault != "deaf" {
				wake()
			}
		}
	}
}

func (s *journalSource) Between(_ context.Context, w sources.Window) ([]sources.Thing, error) {
	var things []sources.Thing
	for _, thing := range s.things {
		if !thing.At.Before(w.From) && (thing.At.Before(w.To) || s.fault == "ignores To") {
			things = append(things, thing)
		}
	}
	if w.Limit > 0 && s.fault != "ignores Limit" {
		things = things[max(0, len(things)-w.Limit):]
	}
	return things, nil
}

func TestSoundSourcePasses(t *testing.T) {
	Run(t, func(*testing.T) Fixture { return newFixture("") })
}

func TestBrokenSourcesAreCaught(t *testing.T) {
	caught := map[string][]fault{
		"name is stable": {"random name"},
		"first look covers the start of the watch":   {"starts from now"},
		"first look leaves out older things":         {"ignores Since"},
		"cursor is small and never empty":            {"empty cursor when quiet", "huge cursor"},
		"paging loses nothing":                       {"saves the newest position", "forgets More"},
		"resumes from any earlier cursor":            {"keeps its own position"},
		"a page can be thrown away":                  {"keeps its own position", "random ids"},
		"a fresh instance carries on":                {"skips after a restart"},
		"calls may overlap":                          {"keeps its own position"},
		"cancellation is an error and loses nothing": {"ignores its context"},
		"never repeats":                              {"reports everything always"},
		"watcher wakes and stops":                    {"silent at the start", "deaf"},
		"window lists a period":                      {"ignores To", "ignores Limit"},
	}
	for _, promise := range promises() {
		require.NotEmpty(t, caught[promise.name], promise.name)
		for _, fault := range caught[promise.name] {
			trial := newTrial(newFixture(fault))
			trial.patience = 50 * time.Millisecond
			assert.Error(t, promise.check(t.Context(), trial), "%q let through a source with the fault %q", promise.name, fault)
		}
	}
}

func TestRecordsListInKeyOrder(t *testing.T) {
	records := Records{"a/3": {3}, "a/1": {1}, "a/2": {2}, "b/1": {4}}
	list, err := records.List(t.Context(), "a/", "a/1", 1)
	require.NoError(t, err)
	assert.Equal(t, []sources.Record{{Key: "a/2", Value: []byte{2}}}, list)
}
