package checkin

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/orders"
	"github.com/checkins/checkins/sources"
)

// overlap is how many bytes one part of a long text repeats of the last, so that no cut splits the news.
const overlap = 400

var errNoRoom = fmt.Errorf("%w: its context is too small for the orders and a mail", judge.ErrKey)

// question is what fits into one call to a judge.
type question struct {
	judge.Question
	judge judge.Judge
	quote judge.Quote
	// resume is, when only a part of the one thing fits, how far into its text the next part starts.
	resume int
}

// fit takes as many of the leading things as the judge has room for, or a part of the first.
func fit(j judge.Judge, list orders.List, things []sources.Thing, recalled map[int]Told) (q question, err error) {
	q = question{Question: judge.Question{Orders: forJudge(list), Things: things, Told: map[int]string{}}, judge: j}
	for i, told := range recalled {
		q.Told[i] = told.Title + ": " + told.Note
	}
	if err := recovering(func() error { q.quote = j.Quote(q.Question); return nil }); err != nil {
		return q, err
	}
	if q.quote.Things > 0 {
		q.Things = things[:min(q.quote.Things, len(things))]
		return q, nil
	}
	part := things[0]
	if q.quote.Room < overlap {
		return q, errNoRoom
	}
	if q.quote.Room < len(part.Text) {
		end := breakBefore(part.Text, q.quote.Room)
		q.resume = breakBefore(part.Text, end-min(overlap, end/2))
		part.Text = part.Text[:end]
	}
	q.Things = []sources.Thing{part}
	return q, nil
}

// breakBefore finds a place to cut at or just before limit: between words, or else between characters.
func breakBefore(text string, limit int) int {
	near := limit - min(40, limit/4)
	if space := strings.LastIndexAny(text[near:limit], " \n"); space >= 0 {
		return near + space + 1
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

func forJudge(list orders.List) []judge.Order {
	asked := make([]judge.Order, len(list))
	for i, order := range list {
		asked[i] = judge.Order{Text: order.Text, Awaits: order.Awaits}
		for _, example := range order.Examples {
			if example.Wanted {
				asked[i].Wanted = append(asked[i].Wanted, example.Text)
			} else {
				asked[i].Unwanted = append(asked[i].Unwanted, example.Text)
			}
		}
	}
	return asked
}

// pose asks the question and pays for it. now is on the person's clock.
func (o *Owner) pose(ctx context.Context, q question, now time.Time) (answer judge.Answer, err error) {
	request := spend.Request{Key: process.CheckIn, Worst: q.quote.Worst, Subscription: q.quote.Subscription, At: now}
	paid, err := o.pay(ctx, request, len(q.Things), func() (_ bill, err error) {
		answer, err = bounded(ctx, o.engine.opts.QuestionTimeout, func(ctx context.Context) (judge.Answer, error) {
			return q.judge.Answer(ctx, q.Question)
		})
		return bill{answer.Cost, answer.Usage}, err
	})
	answer.Cost = paid.cost
	// A host's own judge is checked like a model.
	given := len(answer.Picks)
	answer.Picks = slices.DeleteFunc(slices.Clone(answer.Picks), func(pick judge.Pick) bool {
		return pick.Thing < 0 || pick.Thing >= len(q.Things) || pick.Order < 0 || pick.Order >= len(q.Orders)
	})
	answer.Invalid += given - len(answer.Picks)
	return answer, err
}

func pickFor(answer judge.Answer, thing int) (judge.Pick, bool) {
	i := slices.IndexFunc(answer.Picks, func(pick judge.Pick) bool { return pick.Thing == thing })
	if i < 0 {
		return judge.Pick{}, false
	}
	return answer.Picks[i], true
}
