// Package modelflag turns the flags that choose a model, such as -model openai:NAME, into the model.
package modelflag

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/anthropic"
	"github.com/checkins/checkins/judge/gemini"
	"github.com/checkins/checkins/judge/openai"
)

// Words is the name of the judge that needs no model.
const Words = "words"

// Choice is the flags of one model.
type Choice struct {
	// Name is PROVIDER:NAME, [Words] or empty.
	Name string
	// BaseURL outranks the provider's variable, such as OPENAI_BASE_URL.
	BaseURL string

	prefix, effort string
	spec           judge.Spec
}

// Register adds -model, -price, -context, -batch and -effort, each after prefix.
func (c *Choice) Register(f *flag.FlagSet, prefix, standard, about string) {
	c.prefix = prefix
	model := "-" + prefix + "model"
	f.StringVar(&c.Name, prefix+"model", standard, about+", as `provider:name` with openai, anthropic or gemini")
	f.Func(prefix+"price", "dollars per million tokens of "+model+", as `in,out` (default the built-in table)", c.setPrice)
	f.IntVar(&c.spec.Context, prefix+"context", 0, "the `tokens` that one call to "+model+" may hold")
	f.IntVar(&c.spec.Batch, prefix+"batch", 0, "the most `things` in one question to "+model+" (default 12)")
	f.StringVar(&c.effort, prefix+"effort", "", "how much "+model+" reasons, as a `level` such as none or low")
}

func (c *Choice) setPrice(text string) error {
	first, second, _ := strings.Cut(text, ",")
	in, inErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	out, outErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if inErr != nil || outErr != nil {
		return errors.New("give two numbers, such as 0.10,0.50")
	}
	c.spec.Price = &judge.Price{In: judge.USD(in), Out: judge.USD(out)}
	return nil
}

// Open takes the key and address from the provider's variables, such as OPENAI_API_KEY
// and OPENAI_BASE_URL. It returns the zero value when the name is empty or [Words].
func (c Choice) Open(getenv func(string) string) (priced judge.Priced, err error) {
	if c.Name == "" || c.Name == Words {
		return priced, nil
	}
	provider, name, _ := strings.Cut(c.Name, ":")
	variable := strings.ToUpper(provider)
	key, base := getenv(variable+"_API_KEY"), cmp.Or(c.BaseURL, getenv(variable+"_BASE_URL"))
	priced.Spec = c.spec
	priced.Spec.Name, priced.Spec.Provider = name, provider
	switch provider {
	case "openai":
		priced.Model, err = openai.New(openai.Options{Model: name, APIKey: key, BaseURL: base, Effort: openai.Effort(c.effort)})
	case "anthropic":
		priced.Model, err = anthropic.New(anthropic.Options{Model: name, APIKey: key, BaseURL: base, Effort: anthropic.Effort(c.effort)})
	case "gemini":
		priced.Model, err = gemini.New(gemini.Options{Model: name, APIKey: key, BaseURL: base, Effort: gemini.Effort(strings.ToUpper(c.effort))})
	default:
		return priced, fmt.Errorf("-%smodel must be words, openai:NAME, anthropic:NAME or gemini:NAME, not %q", c.prefix, c.Name)
	}
	if err != nil {
		return priced, fmt.Errorf("-%smodel, with %[2]s_API_KEY and %[2]s_BASE_URL: %w", c.prefix, variable, err)
	}
	return priced, c.check(priced)
}

// check names the flag that is missing, where the library would name a Go field.
func (c Choice) check(priced judge.Priced) error {
	withPrice := priced
	withPrice.Spec.Price = cmp.Or(c.spec.Price, &judge.Price{})
	if err := withPrice.Validate(); err != nil {
		return fmt.Errorf("-%smodel: %w", c.prefix, err)
	}
	if priced.Validate() != nil {
		return fmt.Errorf("the price of %q is not known: give -%sprice IN,OUT in dollars per million tokens, or 0,0 if it is free", c.Name, c.prefix)
	}
	return nil
}
