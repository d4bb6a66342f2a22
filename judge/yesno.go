package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/checkins/checkins/judge/internal/samples"
	"github.com/checkins/checkins/sources"
)

const (
	// yesNoTimeout lets a slow CPU read the samples and then the most that one question holds.
	yesNoTimeout = 30 * time.Minute
	// yesNoCalls is about how many calls one question may need, and yesNoPassages how many passages
	// it may hold. The check-in asks about a longer thing in parts, and keeps its place between them.
	yesNoCalls    = 64
	yesNoPassages = 6
	// closeCall is how far above the threshold, in log odds, a yes is still a close call.
	closeCall = 1.0
	// nearNo is how far below the threshold a no is still in doubt.
	nearNo = 1.5
)

// yesNoJudge is for a model too small to weigh a list of orders and answer in JSON.
// It asks about one passage and one order at a time.
type yesNoJudge struct {
	priced Priced
	learnt *learnt
}

// learnt is what the model need be asked only once.
type learnt struct {
	threshold, replyThreshold atomic.Pointer[float64]
	// reworded holds the plain text of each order that needed one, by its prompt.
	reworded sync.Map
}

func newYesNoJudge(m Model, s Spec) yesNoJudge {
	return yesNoJudge{priced: Priced{Model: m, Spec: s}, learnt: &learnt{}}
}

func (j yesNoJudge) Describe() Description {
	return Description{
		Name:       cmp.Or(j.priced.Spec.Name, "a local model"),
		Limits:     "A small model misses more than a large one, and tells of more that does not match.",
		SideBySide: 1,
		Timeout:    yesNoTimeout,
		Model:      j.priced,
		Err:        j.priced.Validate(),
	}
}

func (j yesNoJudge) Quote(q Question) Quote {
	quote := Quote{Subscription: j.priced.Spec.Subscription}
	if len(q.Things) == 0 {
		return quote
	}
	text := q.Things[0].Text
	room := passageBytes * min(max(yesNoCalls/max(len(q.Orders), 1), 1), yesNoPassages)
	if len(text) <= room {
		quote.Things = 1
	} else {
		quote.Room = room
	}
	quote.Worst = j.worst(q, min(len(text), room))
	return quote
}

// worst counts every call as a full context, as a local model rarely has a price.
func (j yesNoJudge) worst(q Question, bytes int) USD {
	l, _ := j.priced.Spec.listing()
	calls := len(samples.Calibration()) + len(samples.Replies()) + len(q.Orders)*(1+asksOfPassage*mostPassages(bytes)+mostNarrowings)
	return USD(calls) * (l.most(l.context, 1) + l.most(l.context, wordTokens))
}

func (j yesNoJudge) Answer(ctx context.Context, q Question) (Answer, error) {
	if err := j.priced.Validate(); err != nil {
		return Answer{}, fmt.Errorf("%w: %w", ErrKey, err)
	}
	r := &yesNoRun{yesNoJudge: j, question: q}
	picks, err := r.picks(ctx)
	return Answer{Picks: picks, Usage: r.usage, Cost: r.cost}, err
}

// yesNoRun is the calls that answer one question, and what they have used.
type yesNoRun struct {
	yesNoJudge
	question Question
	chat     Chat
	usage    Usage
	cost     USD
}

// yesNoMatch is a passage that said yes to an order.
type yesNoMatch struct {
	order   int
	passage passage
	grade
}

func (r *yesNoRun) picks(ctx context.Context) (picks []Pick, err error) {
	if r.question.Orders, err = r.plainOrders(ctx); err != nil {
		return nil, err
	}
	r.chat = yesNoChat(r.question, min(r.priced.Context()/8, maxExampleTokens))
	for i := range r.question.Things {
		found, err := r.read(ctx, i)
		if err != nil {
			return nil, err
		}
		picks = append(picks, found...)
	}
	return picks, nil
}

// read returns a thing's picks, the surest first.
func (r *yesNoRun) read(ctx context.Context, index int) ([]Pick, error) {
	thing := r.question.Things[index]
	matches, err := r.matches(ctx, thing)
	if err != nil {
		return nil, err
	}
	var picks []Pick
	for _, match := range matches {
		quote, note, err := r.decidingWords(ctx, thing, match)
		if err != nil {
			return nil, err
		}
		picks = append(picks, Pick{Thing: index, Order: match.order, Quote: quote, Note: note, Close: !match.clear})
	}
	return picks, nil
}

// matches asks about every order before the next passage, so that the server reads each passage once.
func (r *yesNoRun) matches(ctx context.Context, thing sources.Thing) ([]yesNoMatch, error) {
	best := make([]yesNoMatch, len(r.question.Orders))
	orders := make([]int, len(best))
	for i := range best {
		orders[i], best[i].margin = i, -sure
	}
	for _, whole := range passagesOf(thing, r.priced.Context()) {
		doubted, err := r.weigh(ctx, thing, whole, orders, best)
		if err != nil {
			return nil, err
		}
		// A sentence counts for more with fewer around it.
		for _, half := range whole.halves() {
			if _, err := r.weigh(ctx, thing, half, doubted, best); err != nil {
				return nil, err
			}
		}
	}
	best = slices.DeleteFunc(best, func(m yesNoMatch) bool { return m.margin < 0 })
	slices.SortStableFunc(best, func(a, b yesNoMatch) int { return cmp.Compare(b.margin, a.margin) })
	return best, nil
}

// weigh raises best for those of the orders that it is not yet sure of, and returns those that the passage leaves in doubt.
func (r *yesNoRun) weigh(ctx context.Context, thing sources.Thing, p passage, orders []int, best []yesNoMatch) (doubted []int, err error) {
	for _, i := range orders {
		if best[i].clear {
			continue
		}
		g, err := r.grade(ctx, thing, p, i)
		if err != nil {
			return nil, err
		}
		if g.margin > best[i].margin {
			best[i] = yesNoMatch{order: i, passage: p, grade: g}
		}
		if g.margin > -nearNo {
			doubted = append(doubted, i)
		}
	}
	return doubted, nil
}

// grade is an answer held against the model's thresholds.
type grade struct {
	// margin is how far it lies above the threshold. Below zero it is a no.
	margin float64
	// clear is a yes that is no close call.
	clear bool
}

func (r *yesNoRun) grade(ctx context.Context, thing sources.Thing, p passage, order int) (grade, error) {
	lean, err := r.ask(ctx, r.chat.about(thing, p, r.question.Orders[order].Text))
	if err != nil || !lean.byOdds {
		return grade{margin: lean.logOdds, clear: lean.logOdds > 0}, err
	}
	usual, err := r.threshold(ctx, &r.learnt.threshold, samples.Calibration)
	threshold := usual
	if err == nil && p.isReply() {
		// A small model gives even a plain answer far lower odds than other news. The lower threshold
		// lets in much else too, so a reply that passes only that one is a close call.
		threshold, err = r.threshold(ctx, &r.learnt.replyThreshold, samples.Replies)
	}
	return grade{margin: lean.logOdds - threshold, clear: lean.logOdds >= max(usual, threshold)+closeCall}, err
}
