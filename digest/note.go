package digest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/inert"
)

const (
	noteLines  = 12
	shortLines = 3
)

// Note is the morning note: what learning and the nightly tidy-up did in the last 24 hours.
// When there is none, Title and Lines are empty.
type Note struct {
	Title string `json:"title"`
	// Lines holds up to 12 changes, newest first. It is never nil.
	Lines []Line `json:"lines"`
	// More counts the changes past Lines, which [Owner.Changes] lists.
	More int `json:"more"`
	// Short is the same note in 3 lines, for a home page. It is nil from noon on.
	Short *Note `json:"short,omitempty"`
}

// Line is one change in a note. Its ID is for [Owner.Undo].
type Line struct {
	ID     string       `json:"id"`
	From   ChangeSource `json:"from"`
	Kind   ChangeKind   `json:"kind"`
	Text   string       `json:"text"`
	Undone bool         `json:"undone"`
}

// Note returns the morning note. It calls no model and sends nothing.
func (o *Owner) Note(ctx context.Context) (Note, error) {
	if _, err := o.recover(ctx); err != nil {
		return Note{}, err
	}
	s, now, err := o.stateNow(ctx)
	if err != nil {
		return Note{}, err
	}
	changes, err := o.changesSince(ctx, now.Add(-day))
	return compose(changes, s, now), err
}

// Dismiss puts the note away on every device, until the next day at the earliest. newest is
// the ID of the first line that the person saw, so that a later change is still shown to them.
// Empty means the note as it is now. With no note, it does nothing.
func (o *Owner) Dismiss(ctx context.Context, newest string) error {
	if newest != "" && !isOwnID(newest) {
		return invalid("%.40q is not the id of a line of the note", newest)
	}
	note, err := o.Note(ctx)
	if err != nil || len(note.Lines) == 0 {
		return err
	}
	if newest == "" || newest > note.Lines[0].ID {
		newest = note.Lines[0].ID
	}
	now, err := o.me.Now(ctx)
	if err != nil {
		return err
	}
	return o.changeState(ctx, func(s *state) { s.NoteSeen, s.NoteDismissed = newest, now })
}

// compose makes the note from changes, which are oldest first.
func compose(changes []record, s state, now time.Time) Note {
	changes = slices.DeleteFunc(slices.Clone(changes), func(r record) bool {
		return r.Unnoted || r.State == Forgotten || r.ID <= s.NoteSeen || now.Sub(r.At) > day
	})
	putAway := !s.NoteDismissed.Before(checkin.At(0, 0).On(now, 0))
	if putAway || !slices.ContainsFunc(changes, record.standing) {
		return Note{Lines: []Line{}}
	}
	morning := now.Before(checkin.At(12, 0).On(now, 0))
	title := "Since you last looked"
	if morning && slices.ContainsFunc(changes, func(r record) bool { return r.From == FromTidy }) {
		title = "While you slept"
	}
	slices.Reverse(changes)
	note := listed(title, changes, noteLines)
	if morning {
		note.Short = new(listed(title, changes, shortLines))
	}
	return note
}

func listed(title string, changes []record, most int) Note {
	note := Note{Title: title, More: max(0, len(changes)-most)}
	for _, r := range changes[:len(changes)-note.More] {
		note.Lines = append(note.Lines, Line{ID: r.ID, From: r.From, Kind: r.Kind, Text: r.sentence(), Undone: r.State == Undone})
	}
	return note
}

func (c Change) sentence() string {
	quoted := func(text string) string { return "“" + inert.Line(text, tidyMaxChars) + "”" }
	var earlier []string
	for _, text := range c.Before {
		if text = quoted(text); !slices.Contains(earlier, text) && len(earlier) < 10 {
			earlier = append(earlier, text)
		}
	}
	before, after := strings.Join(earlier, " and "), quoted(c.After)
	switch {
	case c.Kind == Replaced:
		return "Replaced " + before + " with " + after
	case c.Kind == Reworded:
		return "Reworded " + before + " as " + after
	case c.Kind == Merged && before == after:
		return fmt.Sprintf("Merged %d copies of %s", len(c.Before), after)
	case c.Kind == Merged:
		return "Merged " + before + " into " + after
	}
	return "Learned " + after
}
