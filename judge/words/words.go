// Package words is a judge that needs no model, key or network. It matches the stemmed words
// of an order, and everyday synonyms of them, against each sentence of a thing.
//
// It is there so that a first run works. It misses news that is put in other words or another
// language, and it sometimes tells of mail that only uses the same words.
package words

import (
	"context"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/sources"
)

// Judge is a [judge.Judge] and a [judge.Describer]. It is free, and safe for concurrent use.
type Judge struct{}

// New returns the word judge.
func New() *Judge { return &Judge{} }

// Describe names the judge and its limits.
func (*Judge) Describe() judge.Description {
	return judge.Description{
		Name: "words",
		Limits: "With no model, mail is matched by its words alone, so news in other words or another language " +
			"is missed and mail that only looks like news is sometimes told.",
	}
}

// Quote says that every thing fits, at no cost.
func (*Judge) Quote(q judge.Question) judge.Quote { return judge.Quote{Things: len(q.Things)} }

// Answer picks for each thing the order that it matches best, if any. The note is the deciding sentence.
func (*Judge) Answer(ctx context.Context, q judge.Question) (judge.Answer, error) {
	wishes := make([]lexis.Wish, len(q.Orders))
	for i, o := range q.Orders {
		wishes[i] = lexis.Wish{Text: o.Text, Awaits: o.Awaits}
	}
	matcher, lessons := lexis.NewWishMatcher(wishes), lessonsOf(q.Orders)
	var answer judge.Answer
	for i, t := range q.Things {
		if err := ctx.Err(); err != nil {
			return judge.Answer{}, err
		}
		if match, ok := choose(t, matcher.Matches(t), lessons); ok {
			answer.Picks = append(answer.Picks, judge.Pick{Thing: i, Order: match.Order, Note: note(match.Sentence, match.At)})
		}
	}
	return answer, nil
}

func choose(t sources.Thing, matches []lexis.Match, lessons []lesson) (lexis.Match, bool) {
	for _, match := range matches {
		if match.Strength >= lexis.Clear && lessons[match.Order].verdict(t, match.Sentence) != unwanted {
			return match, true
		}
	}
	for order, l := range lessons {
		if sentence, ok := l.wantedIn(t); ok {
			return lexis.Match{Order: order, Sentence: sentence}, true
		}
	}
	return lexis.Match{}, false
}
