package checkin

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/tell"
)

// Outcome is what became of a thing.
type Outcome string

// The outcomes.
const (
	OutcomeWaiting Outcome = "waiting"
	OutcomeTold    Outcome = "told"
	// OutcomeListed is a match that was listed and not sent: a reminder, or one in a cooldown.
	OutcomeListed  Outcome = "listed"
	OutcomeNoMatch Outcome = "no-match"
	// OutcomeUnchecked was told because the model could not judge it.
	OutcomeUnchecked Outcome = "unchecked"
	// OutcomePassedOver was never judged, for the entry's reason.
	OutcomePassedOver Outcome = "passed-over"
)

// TrailEntry answers "why wasn't I told?" for one thing. It stays for 14 days after the outcome.
// From and Title are a stranger's own words on one line: show them as text.
type TrailEntry struct {
	ID      string  `json:"id"`
	Source  string  `json:"source"`
	From    string  `json:"from"`
	Title   string  `json:"title"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
	// At is when the thing was found.
	At       time.Time `json:"at"`
	NoticeID string    `json:"noticeId,omitempty"`
}

func (r row) entry(outcome Outcome, reason string) TrailEntry {
	return TrailEntry{
		ID: r.ID, Source: r.Source, From: inert.Line(r.Thing.From, maxLabel), Title: inert.Line(r.Thing.Title, maxLabel),
		Outcome: outcome, Reason: reason, At: r.Found,
	}
}

func (r row) toldEntry(outcome Outcome, reason string, notice tell.Notice) TrailEntry {
	entry := r.entry(outcome, reason)
	entry.NoticeID = notice.ID
	return entry
}

// Trail lists the things that were found, newest first. A query keeps those whose
// sender, title, source or outcome hold all of its words, in any letter case.
func (o *Owner) Trail(ctx context.Context, query string, paging Paging) (Page[TrailEntry], error) {
	words := strings.Fields(strings.ToLower(query))
	return readPage(ctx, o, prefixTrail, paging, true, func(entry TrailEntry) bool {
		text := strings.ToLower(entry.From + " " + entry.Title + " " + entry.Source + " " + string(entry.Outcome))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}
