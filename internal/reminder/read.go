package reminder

import (
	"slices"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/sources"
)

// reading is a gist before it is hashed.
type reading struct {
	facts, old, implied, needs, words        []string
	kinds, ties, untied, wording, statements []string
	// cue says that the thing calls itself a reminder.
	cue bool
	// changes says that it reports a change of time or place.
	changes bool
	sorts   map[sort]bool
}

func read(t sources.Thing, note string) reading {
	lines := []line{readLine(t.Title, t.At)}
	for sentence := range lexis.Sentences(t.Text) {
		next := readLines(sentence, t.At)
		// A table's label and its value may each have a line.
		if last := &lines[len(lines)-1]; len(lines) > 1 && last.isLabel() && next[0].isValue() {
			next[0], lines = readLine(last.text+": "+next[0].text, t.At), lines[:len(lines)-1]
		}
		lines = append(lines, next...)
	}
	r := reading{sorts: map[sort]bool{}}
	for _, l := range lines {
		r.cue, r.changes = r.cue || l.cue, r.changes || l.changes
		r.words = append(append(r.words, l.kinds...), l.stems...)
		r.kinds = append(r.kinds, slices.DeleteFunc(slices.Clone(l.kinds), isUnmade)...)
	}
	r.collectFacts(lines)
	r.collectTies(lines)
	r.collectWording(lines)
	r.collectNeeds(lines, lexis.Stems(note))
	sender := lexis.Stems(t.From)
	r.words = slices.Concat(r.needs, sender, r.words)
	r.needs = slices.DeleteFunc(r.needs, func(word string) bool { return slices.Contains(sender, word) })
	return r
}

// collectNeeds picks the words that would be news if the earlier thing lacked them: all but those of courtesies.
func (r *reading) collectNeeds(lines []line, note []string) {
	for _, l := range lines {
		if r.needs = append(append(r.needs, l.kinds...), l.owned...); !l.courtesy || l.isNoted(note) {
			r.needs = append(r.needs, l.stems...)
		}
	}
	timed := r.sorts[clock] || r.sorts[date] || r.sorts[weekday] || r.sorts[place]
	// "It is delayed", with no time, may be a second delay.
	if r.changes && !timed && !r.cue {
		r.needs = append(r.needs, "is moved to no time")
	}
	r.needs = distinct(r.needs)
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// collectFacts sorts values into current and old. One is old only if another of its sort is current.
func (r *reading) collectFacts(lines []line) {
	var values []value
	marked := map[string]bool{}
	for _, l := range lines {
		values = append(values, l.values...)
		for _, v := range l.values {
			marked[v.key()] = marked[v.key()] || v.old
		}
	}
	for _, v := range values {
		r.sorts[v.sort] = r.sorts[v.sort] || !marked[v.key()]
	}
	for _, v := range values {
		if marked[v.key()] && r.sorts[v.sort] && (r.changes || v.sort == clock) {
			r.old = append(r.old, v.key())
		} else {
			r.facts, r.implied = append(r.facts, v.key()), append(r.implied, v.implies...)
		}
	}
	if r.changes {
		r.implied = append(r.implied, "is moved")
	}
	r.facts, r.old, r.implied = distinct(r.facts), distinct(r.old), distinct(r.implied)
}

// restates is false for a thing that could as well be a second parcel or bill in the same words.
func (r *reading) restates() bool {
	return r.cue && len(r.facts)+len(r.needs) > 0 || r.sorts[code] || r.sorts[clock] || r.changes && r.sorts[date]
}

// reach is how many days news stays the same news. "Thursday" is another day a week on,
// and a bill with no date is another bill a month on.
func (r *reading) reach() int64 {
	switch {
	case r.sorts[date]:
		return 180
	case r.sorts[weekday] || !r.cue:
		return 6
	}
	return 21
}
