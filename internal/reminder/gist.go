// Package reminder tells a reminder of news already told from further news on the same topic.
// When in doubt it says news, since a miss is worse than a repeat.
package reminder

import (
	"slices"
	"time"

	"github.com/checkins/checkins/sources"
)

// Gist is what a thing said, as hashes. It holds no text, and is at most about 4 kB of JSON.
// The zero Gist neither repeats nor is repeated.
type Gist struct {
	// Facts are the current times, dates, sums and codes; Old, those that it supersedes.
	Facts hashes `json:"facts,omitempty"`
	Old   hashes `json:"old,omitempty"`
	// Ties join a kind of change or a role to the value that it is said of. Untied are those that it could have made.
	Ties   hashes `json:"ties,omitempty"`
	Untied hashes `json:"untied,omitempty"`
	// Kinds are the kinds of change that it reports as made.
	Kinds hashes `json:"kinds,omitempty"`
	// Needs are the words that earlier news must have had for this to add nothing.
	Needs hashes `json:"needs,omitempty"`
	// Words are its other stems, and facts that it implies, such as the weekday of a date.
	Words hashes `json:"words,omitempty"`
	// Wording is what it says, in order. Statements are the sentences that earlier news must have said.
	Wording    hashes `json:"wording,omitempty"`
	Statements hashes `json:"statements,omitempty"`
	// Whole says that none of the thing and none of its facts were left out.
	Whole bool `json:"whole,omitempty"`
	// Restates says that the thing is tied to one event closely enough to be a reminder of it.
	Restates bool `json:"restates,omitempty"`
	// Day is when it came, in days since 1970. Reach is how many days back the news that it repeats can be.
	Day   int64 `json:"day,omitempty"`
	Reach int64 `json:"reach,omitempty"`
}

// How many hashes a gist keeps. A thing with more facts, ties or needs than fit is always news.
const maxFacts, maxTies, maxNeeds, maxWords = 48, 16, 96, 192

// Of returns the gist of a thing, leaving out quoted history. The judge's note may be
// anything: only its words that are in the thing count, to show which part was the news.
func Of(t sources.Thing, note string) Gist {
	r := read(t, note)
	if len(r.ties) > maxTies || len(r.untied) > maxFacts {
		return Gist{}
	}
	return Gist{
		Facts:      hashesOf(r.facts, maxFacts),
		Old:        hashesOf(r.old, maxFacts),
		Ties:       hashesOf(r.ties, maxTies),
		Untied:     hashesOf(r.untied, maxFacts),
		Needs:      hashesOf(r.needs, maxNeeds),
		Words:      hashesOf(slices.Concat(r.implied, r.words), maxWords),
		Wording:    inOrder(r.wording, maxWording),
		Statements: inOrder(r.statements, maxWording),
		Restates:   r.restates() && len(r.needs) <= maxNeeds && len(r.statements) <= maxWording,
		Whole:      !t.Cut && len(r.facts) <= maxFacts && len(r.old) <= maxFacts,
		Kinds:      hashesOf(r.kinds, maxFacts),
		Day:        max(0, t.At.Unix()) / int64(24*time.Hour/time.Second),
		Reach:      r.reach(),
	}
}

// Repeats reports whether g adds nothing to the earlier news, not even a word.
func (g Gist) Repeats(earlier Gist) bool {
	return g.Restates && g.Agrees(earlier) && follows(g.Statements, earlier.Wording) && earlier.Words.hasAll(g.Needs)
}

// Agrees reports whether g has no value or kind of change that the earlier news lacked or superseded.
// It may then be a reminder in other words, which only a model can tell.
func (g Gist) Agrees(earlier Gist) bool {
	if !g.Whole || len(earlier.Words) == 0 || earlier.Day > 0 && g.Day-earlier.Day > g.Reach {
		return false
	}
	for _, fact := range g.Facts.list() {
		if earlier.Old.has(fact) || !earlier.Facts.has(fact) && !earlier.Words.has(fact) {
			return false
		}
	}
	for _, fact := range g.Old.list() {
		if earlier.Facts.has(fact) || len(earlier.Old) > 0 && !earlier.Old.has(fact) {
			return false
		}
	}
	return earlier.Words.hasAll(g.Kinds) && !slices.ContainsFunc(g.Ties.list(), earlier.Untied.has)
}
