package gate

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/lexis"
)

// The signs that a term can have before its stem.
const (
	// not marks a term that stands under a negation.
	not = "!"
	// maybe marks one that is only wished for, nearly true, over, or the loser of a comparison.
	maybe = "?"
)

var (
	// denials negate what follows them, as "not" does.
	denials      = lexis.NewSet("avoid avoids stopped quit dislike dislikes hate hates refuse refuses rarely seldom hardly barely lacks")
	denyingPairs = lexis.NewSet("used_to gave_up given_up everything_but anything_but all_but")
	hedges       = lexis.NewSet(`almost nearly former formerly previously ex retired aspiring might maybe perhaps possibly
		considering pretends allegedly than over instead against near far least`)
	// wishes hedge what follows their "to" or "a".
	wishes = lexis.NewSet("want wants wanted plan plans planning hope hopes hoping wish wishes intend intends going was were")
	// bygones are over, unless "have" comes before them.
	bygones   = lexis.NewSet("lived worked owned smoked wohnte arbeitete hatte vivia trabajaba tenia")
	perfect   = lexis.NewSet("have has ive weve always")
	newClause = lexis.NewSet("and but so because though although while")
)

// terms is like [Topics], but gives each stem its sign and keeps repeats.
func terms(text string) []string {
	var list []string
	previous := ""
	for _, clause := range wordClauses(text) {
		negated, hedged, prefers := "", "", false
		if slices.ContainsFunc(clause, deniesClause) {
			negated = not
		}
		for _, w := range clause {
			switch {
			case lexis.IsNegation(w.Text), denials.Has(w.Text), withouts.Has(w.Text), denyingPairs.Has(previous + "_" + w.Text):
				negated = not
			case hedges.Has(w.Text), prefers && w.Text == "to", bygones.Has(w.Text) && !perfect.Has(previous),
				wishes.Has(previous) && (w.Text == "to" || w.Text == "a" || w.Text == "an"):
				hedged = maybe
			}
			prefers, previous = prefers || strings.HasPrefix(previous, "prefer") && w.Text != "to", w.Text
			if term, ok := termOf(w); ok {
				list = append(list, negated+hedged+term)
			}
		}
	}
	return list
}

func deniesClause(w lexis.Word) bool {
	return wholeDenials.Has(w.Text) || unspaced(w.Text) && unspacedDenial().MatchString(w.Text)
}

// wordClauses splits text where a negation stops.
func wordClauses(text string) (list [][]lexis.Word) {
	end := 0
	for w := range lexis.Words(text) {
		paused := w.Start > end && strings.ContainsAny(text[end:w.Start], ",.;:!?\n—，。；！？")
		if len(list) == 0 || paused || newClause.Has(w.Text) || foreignAnd.Has(w.Text) {
			list = append(list, nil)
		}
		list[len(list)-1], end = append(list[len(list)-1], w), w.End
	}
	return list
}

func unsigned(term string) string { return strings.TrimLeft(term, not+maybe) }

func unsignedAll(terms []string) []string {
	topics := make([]string, len(terms))
	for i, term := range terms {
		topics[i] = unsigned(term)
	}
	return topics
}

func isNegated(term string) bool { return strings.HasPrefix(term, not) }

// flipped returns the terms of ours that theirs has only with another sign.
func flipped(ours, theirs []string) []string {
	topics := unsignedAll(theirs)
	return slices.DeleteFunc(missing(ours, theirs), func(term string) bool { return !slices.Contains(topics, unsigned(term)) })
}

func flips(ours, theirs []string) bool { return len(flipped(ours, theirs)) > 0 }

// turns change the meaning of the words before them, so two memories must have the same ones.
var turns = lexis.NewSet("off out free only except unless pm some war fue era")
