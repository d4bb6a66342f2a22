package judge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/judge/process"
)

var paid = Spec{Name: "test", Price: &Price{In: 1, Cached: 0.1, CacheWrite: 1.25, Out: 5}}

func replying(r Reply, err error) Model {
	return ModelFunc(func(context.Context, Prompt) (Reply, error) { return r, err })
}

func TestValidate(t *testing.T) {
	model := replying(Reply{}, nil)
	for _, s := range []Spec{
		{Name: "gpt-6-luna"}, {Name: "claude-haiku-4-5-20251001"}, {Name: "models/gemini-3.1-flash-lite"},
		{Price: &Price{}}, {Local: true}, {Subscription: true},
	} {
		assert.NoError(t, Priced{model, s}.Validate(), s.Name)
	}
	for _, c := range []struct {
		spec  Spec
		cause string
	}{
		{Spec{Name: "new-model"}, "set Spec.Price"},
		{Spec{Name: "gpt-6-luna-pro"}, "is not known"},
		{Spec{Price: &Price{In: -1}}, "zero or more"},
		{Spec{Price: &Price{Out: USD(math.NaN())}}, "finite"},
		{Spec{Price: &Price{Out: USD(math.Inf(1))}}, "finite"},
		{Spec{Local: true, Context: 512}, "at least 2048"},
	} {
		assert.ErrorContains(t, New(model, c.spec).(Describer).Describe().Err, c.cause)
	}
	assert.ErrorContains(t, Priced{Spec: paid}.Validate(), "no model")
}

func TestCallCost(t *testing.T) {
	prompt := Prompt{User: "hello", MaxTokens: 100}
	worst := Priced{Spec: paid}.Worst(prompt)
	require.Positive(t, float64(worst))
	used := Usage{InputTokens: 1000, CachedTokens: 100, CacheWriteTokens: 200, OutputTokens: 10}
	const priced = (700 + 10 + 250 + 50) / million
	paused := &RetryError{Err: errors.New("slow down")}

	for name, c := range map[string]struct {
		reply        Reply
		err, wantErr error
		want         USD
	}{
		"provider's figure": {reply: Reply{Text: "a", Usage: Usage{InputTokens: 5, Cost: 0.5}}, want: 0.5},
		"usage":             {reply: Reply{Text: "a", Usage: used}, want: priced},
		"no usage":          {reply: Reply{Text: "a"}, want: worst},
		"impossible usage":  {reply: Reply{Text: "a", Usage: Usage{InputTokens: -9, OutputTokens: 2}}, want: worst},
		"impossible figure": {reply: Reply{Text: "a", Usage: Usage{Cost: USD(math.NaN())}}, want: worst},
		"cut off":           {reply: Reply{Text: "a", Stop: CutOff, Usage: used}, want: priced, wantErr: ErrUnreadable},
		"refused":           {reply: Reply{Text: "no", Stop: Refused}, want: worst, wantErr: ErrUnreadable},
		"only reasoning":    {reply: Reply{Text: "<think>hm", Usage: used}, want: priced, wantErr: ErrUnreadable},
		"timeout":           {err: context.DeadlineExceeded, want: worst, wantErr: context.DeadlineExceeded},
		"bad key":           {err: fmt.Errorf("x: %w", ErrKey), wantErr: ErrKey},
		"rejected":          {err: ErrRejected, wantErr: ErrRejected},
		"down":              {err: ErrUnavailable, wantErr: ErrUnavailable},
		"paused":            {err: paused, wantErr: paused},
	} {
		reply, cost, err := Priced{replying(c.reply, c.err), paid}.Call(t.Context(), prompt)
		assert.ErrorIs(t, err, c.wantErr, name)
		assert.InDelta(t, float64(c.want), float64(cost), 1e-12, name)
		assert.Equal(t, err != nil, reply.Text == "", name)
	}
}

func TestFreeModelsCostNothing(t *testing.T) {
	for _, s := range []Spec{{Local: true, Name: "gpt-6-luna"}, {Price: &Price{}}, {Subscription: true, Price: paid.Price}} {
		m := Priced{replying(Reply{Text: "a", Usage: Usage{InputTokens: 9}}, nil), s}
		_, cost, err := m.Call(t.Context(), Prompt{User: "hello"})
		require.NoError(t, err)
		assert.Zero(t, cost)
		assert.Zero(t, m.Worst(Prompt{User: "hello"}))
	}
}

func TestNoCallWithoutAPriceOrAfterCancellation(t *testing.T) {
	model := ModelFunc(func(context.Context, Prompt) (Reply, error) {
		t.Error("the model was called")
		return Reply{}, nil
	})
	_, _, err := Priced{Model: model}.Call(t.Context(), Prompt{})
	assert.ErrorIs(t, err, ErrKey)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, cost, err := Priced{model, paid}.Call(ctx, Prompt{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, cost)
}

func TestWorstCoversATokenForEveryByte(t *testing.T) {
	dearest := ModelFunc(func(_ context.Context, p Prompt) (Reply, error) {
		require.Positive(t, p.MaxTokens)
		in := len(string([]rune(p.User))) + 50
		return Reply{Text: "a", Usage: Usage{InputTokens: in, CacheWriteTokens: in, OutputTokens: p.MaxTokens}}, nil
	})
	for _, l := range listings {
		for _, text := range []string{"a", "ᚠ𓀀", "\xff", "航班"} {
			for _, repeats := range []int{1, 101_000} {
				m, p := Priced{dearest, Spec{Name: l.name}}, Prompt{User: strings.Repeat(text, repeats)}
				_, cost, err := m.Call(t.Context(), p)
				require.NoError(t, err)
				assert.LessOrEqual(t, cost, m.Worst(p))
			}
		}
	}
	assert.Equal(t, 33, mostTokens("\uFDFA"), "a ligature that normalises to a whole phrase")
}

func TestLongPromptSurchargeAndUnsetCachePrice(t *testing.T) {
	haiku, _ := lookUp("claude-haiku-5-5")
	assert.InDelta(t, 0.01, float64(haiku.cost(Usage{InputTokens: 100_000})), 1e-12)
	assert.InDelta(t, 0.10, float64(haiku.cost(Usage{InputTokens: 200_000})), 1e-12)
	assert.Equal(t, USD(2), listing{price: Price{In: 2}}.cost(Usage{InputTokens: million, CachedTokens: million}))
}

func TestTiersFallToTheNearest(t *testing.T) {
	named := func(name string) Priced { return Priced{replying(Reply{}, nil), Spec{Name: name}} }
	for want, tiers := range map[string]Tiers{
		"lmh": {Lite: named("l"), Medium: named("m"), High: named("h")},
		"llh": {Lite: named("l"), High: named("h")},
		"lmm": {Lite: named("l"), Medium: named("m")},
		"hhh": {High: named("h")},
		"":    {},
	} {
		got := ""
		for _, tier := range []process.Tier{process.Lite, process.Medium, process.High} {
			m, ok := tiers.For(tier)
			assert.Equal(t, want != "", ok)
			got += m.Spec.Name
		}
		assert.Equal(t, want, got)
	}
}
