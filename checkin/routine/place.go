package routine

import (
	"slices"
	"time"

	"github.com/checkins/checkins/internal/when"
)

const (
	// clockSlack is how far two machines' clocks may differ before one counts as set back.
	clockSlack = 2 * time.Minute
	// longestWindow is more than any slot stays open, and than a label is from its instant.
	longestWindow = 4 * day
	// maxMissed is where counting the slots of a long downtime stops.
	maxMissed = 10_000
	maxSpans  = 8
)

// place is where a routine stands in its schedule.
type place struct {
	// Cursor is the instant up to which no slot is owed.
	Cursor time.Time `json:"cursor,omitzero"`
	// Fired holds the labels of the slots that have fired, in order. It guards against a repeat
	// when the zone or the clock goes back. Spans, unlike one high mark, let a routine go on
	// after a clock that was wrongly far ahead has been mended.
	Fired []span `json:"fired,omitempty"`
	// Unbroken says that the last slot fired, so the next one extends its span.
	Unbroken bool `json:"unbroken,omitempty"`
}

// span is a range of labels, both ends included.
type span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// restart lets go of every slot up to now.
func (p *place) restart(now time.Time) { p.Cursor, p.Unbroken = now.UTC(), false }

// owedAfter is the first slot after t that has not fired.
func (p *place) owedAfter(next schedule, t time.Time) slot {
	for zone := t.Location(); ; {
		s := next(t.In(zone))
		i := slices.IndexFunc(p.Fired, func(f span) bool { return !s.Label.Before(f.From) && !s.Label.After(f.To) })
		if i < 0 || s.At.IsZero() {
			return s
		}
		t = when.Latest(s.At, p.Fired[i].To.Add(-longestWindow))
	}
}

// outlook is what a schedule owes at one moment.
type outlook struct {
	// missed counts the slots that closed unfired, of which lastMissed is the last.
	missed     int
	lastMissed slot
	// next is open now or still to come.
	next slot
}

func (p *place) outlook(next schedule, now time.Time) (o outlook) {
	for t := p.Cursor; ; {
		if o.next = p.owedAfter(next, t.In(now.Location())); o.next.At.IsZero() || now.Before(o.next.Until) {
			return o
		}
		o.missed, o.lastMissed, t = min(o.missed+1, maxMissed), o.next, o.next.At
		if o.missed == maxMissed {
			t = when.Latest(t, now.Add(-longestWindow))
		}
	}
}

func (o outlook) due(now time.Time) bool { return !o.next.At.IsZero() && !o.next.At.After(now) }

// fire takes a slot for good.
func (p *place) fire(s slot) {
	fired := span{s.Label, s.Label}
	for _, earlier := range p.Fired {
		if p.Unbroken && earlier.To.Before(s.Label) {
			fired.From = earlier.To
		}
	}
	p.Cursor, p.Unbroken = s.At.UTC(), true
	p.remember(fired)
}

// remember joins spans that touch. Past maxSpans it joins the oldest two, so nothing is forgotten.
func (p *place) remember(spans ...span) {
	all := slices.SortedFunc(slices.Values(slices.Concat(p.Fired, spans)), func(a, b span) int { return a.From.Compare(b.From) })
	p.Fired = nil
	for _, s := range all {
		if last := len(p.Fired) - 1; last >= 0 && !s.From.After(p.Fired[last].To) {
			p.Fired[last].To = when.Latest(p.Fired[last].To, s.To)
		} else {
			p.Fired = append(p.Fired, s)
		}
	}
	if extra := len(p.Fired) - maxSpans; extra > 0 {
		p.Fired[extra].From = p.Fired[0].From
		p.Fired = p.Fired[extra:]
	}
}
