package checkintest

import (
	"context"
	"slices"
	"strings"

	"github.com/checkins/checkins/judge"
)

// Judge picks things by rules, and records its questions. The zero value picks nothing and is free.
type Judge struct {
	recorder[judge.Question]
	// Cost is what each question costs. Set it before the first.
	Cost judge.USD

	rules  []rule
	script func(context.Context, judge.Question) (judge.Answer, error)
}

type rule struct{ thing, order string }

// Match picks each thing whose title or text holds thingPhrase, for the first order that
// holds orderPhrase, in any letter case. The note is the thing's text.
func (j *Judge) Match(thingPhrase, orderPhrase string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.rules = append(j.rules, rule{thingPhrase, orderPhrase})
}

// Script has answer take over from the rules, until it is called with nil. It may call [Judge.ByRules].
func (j *Judge) Script(answer func(context.Context, judge.Question) (judge.Answer, error)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.script = answer
}

// Questions are those asked so far, failed ones included.
func (j *Judge) Questions() []judge.Question { return j.recorded() }

// Quote implements [judge.Judge]. Everything fits.
func (j *Judge) Quote(q judge.Question) judge.Quote {
	return judge.Quote{Things: len(q.Things), Worst: j.Cost}
}

// Answer implements [judge.Judge].
func (j *Judge) Answer(ctx context.Context, q judge.Question) (judge.Answer, error) {
	j.record(q)
	j.mu.Lock()
	script, err := j.script, j.err
	j.mu.Unlock()
	switch {
	case err != nil:
		return judge.Answer{}, err
	case script != nil:
		return script(ctx, q)
	}
	return j.ByRules(q), nil
}

// ByRules is the answer that the rules give.
func (j *Judge) ByRules(q judge.Question) judge.Answer {
	j.mu.Lock()
	defer j.mu.Unlock()
	answer := judge.Answer{Cost: j.Cost}
	for i, thing := range q.Things {
		for _, r := range j.rules {
			order := slices.IndexFunc(q.Orders, func(order judge.Order) bool { return holds(order.Text, r.order) })
			if order >= 0 && holds(thing.Title+"\n"+thing.Text, r.thing) {
				answer.Picks = append(answer.Picks, judge.Pick{Thing: i, Order: order, Note: thing.Text})
				break
			}
		}
	}
	return answer
}

func holds(text, phrase string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(phrase))
}
