package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/anthropic"
	"github.com/checkins/checkins/judge/gemini"
	"github.com/checkins/checkins/judge/openai"
	"github.com/checkins/checkins/judge/words"
)

// offlineJudge is the name of the judge that needs no model.
const offlineJudge = "words"

// modelChoice is the flags of one model.
type modelChoice struct {
	prefix, name, effort string
	price                *judge.Price
	context              int
}

func (m *modelChoice) register(f *flag.FlagSet, prefix, standard, about string) {
	m.prefix = prefix
	f.StringVar(&m.name, prefix+"model", standard, about+", as `provider:name` with openai, anthropic or gemini")
	f.Func(prefix+"price", "dollars per million tokens of -"+prefix+"model, as `in,out` (default the built-in table)", m.setPrice)
	f.IntVar(&m.context, prefix+"context", 0, "the `tokens` that one call to -"+prefix+"model may hold")
	f.StringVar(&m.effort, prefix+"effort", "", "how much -"+prefix+"model reasons, as a `level` such as none or low")
}

func (m *modelChoice) setPrice(text string) error {
	first, second, _ := strings.Cut(text, ",")
	in, inErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	out, outErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if inErr != nil || outErr != nil {
		return errors.New("give two numbers, such as 0.10,0.50")
	}
	m.price = &judge.Price{In: judge.USD(in), Out: judge.USD(out)}
	return nil
}

// open returns the zero value when no model is chosen.
func (m modelChoice) open(getenv func(string) string) (priced judge.Priced, err error) {
	if m.name == "" || m.name == offlineJudge {
		return priced, nil
	}
	provider, name, _ := strings.Cut(m.name, ":")
	variable := strings.ToUpper(provider)
	key, base := getenv(variable+"_API_KEY"), getenv(variable+"_BASE_URL")
	priced.Spec = judge.Spec{Name: name, Provider: provider, Price: m.price, Context: m.context}
	switch provider {
	case "openai":
		priced.Model, err = openai.New(openai.Options{Model: name, APIKey: key, BaseURL: base, Effort: openai.Effort(m.effort)})
	case "anthropic":
		priced.Model, err = anthropic.New(anthropic.Options{Model: name, APIKey: key, BaseURL: base, Effort: anthropic.Effort(m.effort)})
	case "gemini":
		priced.Model, err = gemini.New(gemini.Options{Model: name, APIKey: key, BaseURL: base, Effort: gemini.Effort(strings.ToUpper(m.effort))})
	default:
		return priced, fmt.Errorf("-%smodel must be words, openai:NAME, anthropic:NAME or gemini:NAME, not %q", m.prefix, m.name)
	}
	if err != nil {
		return priced, fmt.Errorf("-%smodel, with %[2]s_API_KEY and %[2]s_BASE_URL: %w", m.prefix, variable, err)
	}
	if err := priced.Validate(); err != nil {
		return priced, fmt.Errorf("-%smodel: %w (here, use -%[1]sprice IN,OUT and -%[1]scontext)", m.prefix, err)
	}
	return priced, nil
}

// chooseModels fills in the judges and the tiers. The check-in's model is the lite tier.
func (c config) chooseModels(opts *checkin.Options) (err error) {
	open := func(m modelChoice) judge.Priced {
		priced, failure := m.open(c.getenv)
		err = errors.Join(err, failure)
		return priced
	}
	opts.Models = judge.Tiers{Lite: open(c.model), Medium: open(c.medium), High: open(c.high)}
	if c.model.name == offlineJudge {
		opts.Judge = words.New()
	}
	if fallback := open(c.fallback); c.fallback.name == offlineJudge {
		opts.Fallback = words.New()
	} else if err == nil && fallback.Model != nil {
		opts.Fallback = judge.New(fallback.Model, fallback.Spec)
	}
	return err
}
