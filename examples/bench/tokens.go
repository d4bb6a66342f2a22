package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"text/tabwriter"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/openai"
)

// countedModel sets the batch size and the price.
const countedModel = "gpt-6-luna"

// tokenBill is what the requests of one replay hold, in o200k tokens.
type tokenBill struct {
	questions int
	// whole counts each request's body as it is sent, JSON and all, which is more than a service bills.
	whole                        int
	rules, schema, orders, mails int
	// hidden names the matches whose deciding sentence was in no request.
	hidden []string
}

func runTokens(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("tokens", flag.ContinueOnError)
	dir := flags.String("dir", "", "the labelled inbox's `folder`")
	if err := parseOnlyFlags(flags, args); err != nil {
		return err
	}
	inbox, err := readInbox(*dir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%d mails\tquestions\ttokens\tmails\torders\trules\tschema\tframing\tdeciding sentences hidden\n", len(inbox.mails))
	for _, c := range []struct {
		name   string
		inbox  labelledInbox
		arrive arrival
	}{
		{"in one look", inbox, (*replay).inOneLook},
		{"over a day", inbox, (*replay).overADay},
		{fmt.Sprintf("cut at %d, in one look", baselineCut), inbox.cutAt(baselineCut), (*replay).inOneLook},
	} {
		b, err := countTokens(ctx, c.inbox, c.arrive)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", c.name, b.questions, b.whole,
			b.mails, b.orders, b.rules, b.schema, b.whole-b.mails-b.orders-b.rules-b.schema, len(b.hidden))
	}
	return table.Flush()
}

type arrival func(*replay, context.Context) error

func countTokens(ctx context.Context, inbox labelledInbox, arrive arrival) (tokenBill, error) {
	meter := &tokenMeter{codec: codec.NewO200kBase()}
	model, err := openai.New(openai.Options{Model: countedModel, APIKey: "unused", Client: &http.Client{Transport: meter}})
	if err != nil {
		return tokenBill{}, err
	}
	asked := witnessModel(judge.Priced{Model: model, Spec: judge.Spec{Name: countedModel}})
	r, err := newReplay(ctx, inbox, asked)
	if err == nil {
		err = arrive(r, ctx)
	}
	for _, mail := range inbox.mails {
		if mail.isMatch() && !asked.sawEvidence(mail) {
			meter.hidden = append(meter.hidden, mail.File)
		}
	}
	return meter.tokenBill, err
}

// tokenMeter takes the place of the network: it counts each request, and picks nothing.
type tokenMeter struct {
	codec *codec.Codec
	tokenBill
}

func (m *tokenMeter) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = m.count(body)
	}
	if err != nil {
		return nil, err
	}
	reply := httptest.NewRecorder()
	fmt.Fprint(reply, `{"choices":[{"message":{"content":"{\"picks\":[]}"}}],"usage":{"prompt_tokens":1}}`)
	return reply.Result(), nil
}

func (m *tokenMeter) count(body []byte) error {
	var request struct {
		Messages [2]struct{ Content string }
		Format   json.RawMessage `json:"response_format"`
	}
	err := json.Unmarshal(body, &request)
	if err != nil {
		return err
	}
	add := func(total *int, texts ...string) {
		for _, text := range texts {
			n, failure := m.codec.Count(text)
			*total, err = *total+n, errors.Join(err, failure)
		}
	}
	question := splitQuestion(request.Messages[1].Content)
	m.questions++
	add(&m.whole, string(body))
	add(&m.rules, request.Messages[0].Content)
	add(&m.schema, string(request.Format))
	add(&m.orders, question.orders)
	add(&m.mails, question.things...)
	return err
}
