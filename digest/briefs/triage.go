package briefs

import (
	"context"
	"fmt"
	"strings"

	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/internal/schema"
	"github.com/checkins/checkins/judge"
)

const triageTask = `Sort these new items for the person. Escalate one only if it needs them before tomorrow's plan: ` +
	`a deadline today, a change to today's plans, someone waiting on them, money or safety at risk. ` +
	`Newsletters, advertising, receipts and events that go ahead as planned are only logged. ` +
	`Reply in JSON: {"escalate":[item numbers, or none],"log":"all the items in one line"}`

// maxTriageCalls bounds what one hourly check spends on a backlog. The rest stays pending.
const maxTriageCalls = 8

type verdict struct {
	Escalate []int  `json:"escalate"`
	Log      string `json:"log"`
}

func (w writer) triage(ctx context.Context, in routine.Input) (routine.Result, error) {
	sheet, err := w.newSheet(ctx, in, triageTask)
	if err != nil {
		return routine.Result{}, err
	}
	sheet.base.Schema = schema.Of[verdict]()
	var m material
	m.addObservations(in)
	var result routine.Result
	var log []string
	for call := 0; call < maxTriageCalls && len(m.news) > 0; call++ {
		prompt, shown := sheet.prompt(m)
		v, err := askVerdict(ctx, in, sheet.model, prompt, shown)
		if err != nil && call == 0 {
			return routine.Result{}, err
		} else if err != nil {
			break // What was paid for is kept, and the next check starts where this one stopped.
		}
		for _, number := range v.Escalate {
			result.Escalate = append(result.Escalate, m.news[number-1].observation)
		}
		log, m.news = append(log, inert.Note(v.Log, 300)), m.news[shown:]
	}
	result.Text, result.Unread = withFailures(strings.Join(log, "\n"), in.Fetch.Failed()), observationIDs(m.news)
	return result, nil
}

// askVerdict takes nothing on trust, since a wrong reading would consume what matters unseen.
func askVerdict(ctx context.Context, in routine.Input, model judge.Priced, prompt judge.Prompt, items int) (verdict, error) {
	reply, err := in.Owner.AskModel(ctx, model, prompt)
	if err != nil {
		return verdict{}, err
	}
	v, err := judge.ReadJSON[verdict](reply.Text)
	if err != nil {
		return v, err
	}
	if v.Escalate == nil {
		return v, fmt.Errorf("%w: it did not say what to escalate", judge.ErrUnreadable)
	}
	for _, number := range v.Escalate {
		if number < 1 || number > items {
			return v, fmt.Errorf("%w: it named an item that was not there", judge.ErrUnreadable)
		}
	}
	return v, nil
}
