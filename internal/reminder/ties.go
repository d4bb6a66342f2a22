package reminder

import (
	"slices"

	"github.com/checkins/checkins/internal/lexis"
)

// A tie joins a word to the value that it is said of. Without ties, "NW 404 is cancelled" would
// repeat a mail that cancelled NW 402 and offered NW 404, since it has no word or value of its own.
type tie struct {
	label string
	sort  sort
	value string
}

func (t tie) key() string { return t.label + " of " + t.value }

// roles say what a time or date is the time or date of.
var roles = [...]wordKind{
	{"start", lexis.NewSet("leave leaves leaving depart departs departing departure start starts begin begins open opens")},
	{"end", lexis.NewSet("arrives arriving arrival land lands landing end ends finish finishes close closes")},
	{"boarding", lexis.NewSet("board boards boarding")},
}

// ties joins each kind of change to the values before it, and each role to those after it.
func (l line) ties() (ties []tie) {
	for i, w := range l.words {
		if role, ok := kindOf(w.Text, roles[:]); ok {
			ties = l.appendTies(ties, role, i, false, clock, date, weekday)
		} else if kind, ok := kindOf(w.Text, kinds); ok && kind != "moved" {
			ties = l.appendTies(ties, kind, i, true, clock, date, weekday, code)
		}
	}
	return ties
}

// appendTies takes the nearest value of each sort, from the other side only if the preferred one has none.
func (l line) appendTies(ties []tie, label string, word int, preferBefore bool, sorts ...sort) []tie {
	for _, s := range sorts {
		var before, after string
		for _, v := range l.values {
			switch {
			case v.sort != s:
			case v.from < word:
				before = v.key()
			case after == "":
				after = v.key()
			}
		}
		if preferBefore && before != "" || after == "" {
			after = before
		}
		if after != "" {
			ties = append(ties, tie{label, s, after})
		}
	}
	return ties
}

// collectTies notes the thing's ties, and those that its current values could make and it does not.
func (r *reading) collectTies(lines []line) {
	var ties []tie
	for _, l := range lines {
		for _, t := range l.ties() {
			if !slices.Contains(r.old, t.value) && !slices.Contains(ties, t) && len(ties) <= maxTies {
				ties, r.ties = append(ties, t), append(r.ties, t.key())
			}
		}
	}
	for _, t := range ties {
		for _, fact := range r.facts {
			if other := (tie{t.label, t.sort, fact}); t.sort.has(fact) && !slices.Contains(ties, other) {
				r.untied = append(r.untied, other.key())
			}
		}
	}
	r.untied = distinct(r.untied)
}
