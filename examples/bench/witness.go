package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/checkins/checkins/judge"
)

// usualPause is for a rate limit that names no time.
const usualPause = 20 * time.Second

// witness stands between the engine and a judge, and notes what was asked and what it cost.
type witness struct {
	judge.Judge

	mu        sync.Mutex
	questions int
	usage     judge.Usage
	cost      judge.USD
	// shown is what the judge read of each thing, by its id: one entry for each question.
	shown map[string][]string
	// answered holds this run's answers by question. Those in earlier are given again
	// without a call, so that two runs differ only where their questions do.
	answered, earlier map[string]exchange
}

type exchange struct {
	prompt string
	answer judge.Answer
}

// promptKey is the context key of where a question's prompt is noted.
type promptKey struct{}

func newWitness(j judge.Judge) *witness {
	return &witness{Judge: j, shown: map[string][]string{}, answered: map[string]exchange{}}
}

// again is a witness for a further run, once this one is over.
func (w *witness) again() *witness {
	next := newWitness(w.Judge)
	next.earlier = w.answered
	return next
}

// witnessModel sees the prompts themselves, so it also catches text that the judge leaves out.
func witnessModel(m judge.Priced) *witness {
	return newWitness(judge.New(judge.ModelFunc(func(ctx context.Context, p judge.Prompt) (judge.Reply, error) {
		*ctx.Value(promptKey{}).(*string) = p.User
		return m.Model.Complete(ctx, p)
	}), m.Spec))
}

func (w *witness) Answer(ctx context.Context, q judge.Question) (_ judge.Answer, err error) {
	key := keyOf(q)
	e, known := w.earlier[key]
	if !known {
		e.answer, err = w.Judge.Answer(context.WithValue(ctx, promptKey{}, &e.prompt), q)
	}
	if pause, limited := errors.AsType[*judge.RetryError](err); limited {
		// A replay's clock stands still, so the engine cannot wait this out itself.
		select {
		case <-time.After(min(cmp.Or(pause.After, usualPause), time.Minute)):
		case <-ctx.Done():
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil && e.answer.Invalid == 0 {
		w.answered[key] = e
	}
	w.questions++
	w.usage.InputTokens += e.answer.Usage.InputTokens
	w.usage.OutputTokens += e.answer.Usage.OutputTokens
	w.cost += e.answer.Cost
	for i, thing := range q.Things {
		text := thing.Title + "\n" + thing.Text
		if e.prompt != "" {
			text = splitQuestion(e.prompt).things[i]
		}
		w.shown[thing.ID] = append(w.shown[thing.ID], text)
	}
	return e.answer, err
}

func keyOf(q judge.Question) string {
	key := fmt.Sprint(q.Orders)
	for _, thing := range q.Things {
		key += fmt.Sprintf("%q%q", thing.ID, thing.Text)
	}
	return key
}

// sawEvidence reports whether a mail's deciding sentence stood whole in one question.
func (w *witness) sawEvidence(mail labelledMail) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.shown[mail.thing.ID], func(text string) bool {
		return strings.Contains(oneLine(text), oneLine(mail.Evidence))
	})
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// questionParts is a user message, split as docs/models.md describes it.
type questionParts struct {
	orders string
	things []string
}

func splitQuestion(user string) questionParts {
	boundary := user[strings.LastIndex(user, "\n")+1:]
	pieces := strings.Split(user, boundary)
	parts := questionParts{orders: pieces[0]}
	for _, piece := range pieces[1 : len(pieces)-1] {
		_, thing, _ := strings.Cut(piece, "\n")
		parts.things = append(parts.things, thing)
	}
	return parts
}
