package main

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/checkins/checkins/judge"
)

// witness stands between the engine and a judge, and notes what was asked and what it cost.
type witness struct {
	judge.Judge

	mu        sync.Mutex
	questions int
	usage     judge.Usage
	cost      judge.USD
	// shown is what the judge read of each thing, by its id: one entry for each question.
	shown map[string][]string
}

// promptKey is the context key of where a question's prompt is noted.
type promptKey struct{}

func newWitness(j judge.Judge) *witness { return &witness{Judge: j, shown: map[string][]string{}} }

// witnessModel sees the prompts themselves, so it also catches text that the judge leaves out.
func witnessModel(m judge.Priced) *witness {
	return newWitness(judge.New(judge.ModelFunc(func(ctx context.Context, p judge.Prompt) (judge.Reply, error) {
		*ctx.Value(promptKey{}).(*string) = p.User
		return m.Model.Complete(ctx, p)
	}), m.Spec))
}

func (w *witness) Answer(ctx context.Context, q judge.Question) (judge.Answer, error) {
	var prompt string
	answer, err := w.Judge.Answer(context.WithValue(ctx, promptKey{}, &prompt), q)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.questions++
	w.usage.InputTokens += answer.Usage.InputTokens
	w.usage.OutputTokens += answer.Usage.OutputTokens
	w.cost += answer.Cost
	for i, thing := range q.Things {
		text := thing.Title + "\n" + thing.Text
		if prompt != "" {
			text = splitQuestion(prompt).things[i]
		}
		w.shown[thing.ID] = append(w.shown[thing.ID], text)
	}
	return answer, err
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
