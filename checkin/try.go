package checkin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/checkins/checkins/internal/errtext"
	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/internal/when"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/orders"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

const (
	tryPeriod = 7 * day
	// maxTried bounds what one trial costs.
	maxTried = 500
)

// Trial is what an order would have told. A trial tells nobody, and counts against the spending limit.
type Trial struct {
	Matches []TrialMatch `json:"matches"`
	// Checked is how many things were judged, and Unchecked how many more were found and not judged.
	Checked   int `json:"checked"`
	Unchecked int `json:"unchecked"`
	// Failed names the sources that could not be read.
	Failed []Failure `json:"failed,omitempty"`
	Cost   judge.USD `json:"costUsd"`
}

// TrialMatch is a thing that the order would have told. From and Title are a stranger's own words.
type TrialMatch struct {
	Source string    `json:"source"`
	From   string    `json:"from"`
	Title  string    `json:"title"`
	Note   string    `json:"note"`
	Why    string    `json:"why"`
	At     time.Time `json:"at"`
}

// Try judges up to 500 of the last week's things against an order that need not be kept.
// The check-in keeps no text, so sources are read again; where one is not a
// [sources.Windower] or does not reach back a week, the trail's senders and titles stand in.
func (o *Owner) Try(ctx context.Context, text string) (Trial, error) {
	return o.try(ctx, text, func(v *view, trial *Trial) ([]row, error) { return v.lastWeek(ctx, trial) })
}

// TryOn is [Owner.Try] on things of the caller's, such as a sample or a dropped mail.
func (o *Owner) TryOn(ctx context.Context, text string, things ...sources.Thing) (Trial, error) {
	return o.try(ctx, text, func(*view, *Trial) (rows []row, _ error) {
		for _, thing := range things {
			rows = append(rows, row{Thing: thing})
		}
		return rows, nil
	})
}

func (o *Owner) try(ctx context.Context, text string, collect func(*view, *Trial) ([]row, error)) (Trial, error) {
	trial := Trial{Matches: []TrialMatch{}}
	v, err := o.view(ctx)
	if err != nil {
		return trial, err
	}
	order, err := orders.Read(text, v.now())
	if err != nil {
		return trial, err
	}
	if i := slices.IndexFunc(v.config.Orders, func(kept orders.Order) bool { return kept.Text == order.Text }); i >= 0 {
		order = v.config.Orders[i] // A kept order brings its examples.
	}
	if v.judge() == nil {
		return trial, ErrNoModel
	}
	rows, err := collect(v, &trial)
	if err != nil {
		return trial, err
	}
	err = v.judgeAll(ctx, order, shortlist(rows, order, v.now(), &trial), &trial)
	slices.SortStableFunc(trial.Matches, func(a, b TrialMatch) int { return b.At.Compare(a.At) })
	return trial, err
}

func (v *view) lastWeek(ctx context.Context, trial *Trial) ([]row, error) {
	now := v.now()
	var rows []row
	// rereadFrom is how far back each source's answer reaches.
	rereadFrom, known := map[string]time.Time{}, map[string]bool{}
	week := sources.Window{From: now.Add(-tryPeriod), To: now.Add(time.Minute), Limit: 4 * maxTried}
	for _, found := range v.between(ctx, week, func(sources.TriggerSource) bool { return true }) {
		if found.err != nil {
			trial.Failed = append(trial.Failed, Failure{found.source, errtext.Plainly(found.err)})
		}
		for _, thing := range found.things {
			rereadFrom[found.source] = when.Earliest(rereadFrom[found.source], thing.At)
			if key := seenKey(found.source, thing); !known[key] {
				known[key], rows = true, append(rows, row{Source: found.source, Thing: thing})
			}
		}
	}
	trail, err := readPage(ctx, v.Owner, prefixTrail, Paging{Limit: maxTried}, true, func(entry TrailEntry) bool {
		from, reread := rereadFrom[entry.Source]
		// A file's time can be a little coarser than the clock that found it.
		return entry.At.After(week.From) && (!reread || entry.At.Before(from.Add(-time.Second)))
	})
	for _, entry := range trail.Items {
		rows = append(rows, row{Source: entry.Source, Thing: sources.Thing{From: entry.From, Title: entry.Title, At: entry.At}})
	}
	return rows, err
}

// shortlist keeps the readable things, the likeliest and then the newest first.
func shortlist(rows []row, order orders.Order, now time.Time, trial *Trial) []row {
	found := len(rows)
	rows = slices.DeleteFunc(rows, func(r row) bool { return r.Thing.Problem != "" })
	matcher := lexis.NewMatcher([]string{order.Text})
	for i := range rows {
		rows[i].Thing = withinLimits(rows[i].Thing, now)
		rows[i].Strength = matcher.Strength(rows[i].Thing)
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(b.Strength-a.Strength, b.Thing.At.Compare(a.Thing.At))
	})
	rows = rows[:min(len(rows), maxTried)]
	trial.Unchecked = found - len(rows)
	return rows
}

func (v *view) judgeAll(ctx context.Context, order orders.Order, rows []row, trial *Trial) error {
	for len(rows) > 0 {
		things := make([]sources.Thing, min(len(rows), judge.MaxThings))
		for i := range things {
			things[i] = rows[i].Thing
		}
		q, answer, err := v.tryQuestion(ctx, order, things, trial)
		if errors.Is(err, judge.ErrUnreadable) && trial.Checked > 0 {
			trial.Unchecked += len(q.Things)
			rows = rows[len(q.Things):]
			continue
		}
		if err != nil {
			return err
		}
		if q.resume > 0 && len(answer.Picks) == 0 {
			rows[0].Thing.Text = rows[0].Thing.Text[q.resume:]
			continue
		}
		for i, r := range rows[:len(q.Things)] {
			if pick, picked := pickFor(answer, i); picked {
				notice, entry := tell.Match(r.Thing, pick.Note, order.Text), r.entry(OutcomeTold, "")
				trial.Matches = append(trial.Matches, TrialMatch{r.Source, entry.From, entry.Title, notice.Note, notice.Why, r.Thing.At})
			}
		}
		trial.Checked += len(q.Things)
		rows = rows[len(q.Things):]
	}
	return nil
}

// tryQuestion gives a failed question one more go, with the fallback if there is one.
func (v *view) tryQuestion(ctx context.Context, order orders.Order, things []sources.Thing, trial *Trial) (q question, answer judge.Answer, err error) {
	second := v.engine.opts.Fallback
	if second == nil {
		second = v.judge()
	}
	for _, j := range []judge.Judge{v.judge(), second} {
		if q, err = fit(j, orders.List{order}, things, nil); err != nil {
			continue
		}
		answer, err = v.pose(ctx, q, v.now())
		if trial.Cost += answer.Cost; err == nil || errors.Is(err, errNotApproved) || ctx.Err() != nil {
			break
		}
	}
	return q, answer, err
}
