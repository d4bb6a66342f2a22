// Package anthropic is a [judge.Model] for Claude, on Anthropic's SDK.
package anthropic

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/internal/service"
)

const (
	defaultBaseURL = "https://api.anthropic.com"
	// defaultMaxTokens is for a prompt that sets none, since the API requires one.
	defaultMaxTokens = 2_048
)

// Effort is how much a model reasons before it answers. Reasoning is billed as output.
type Effort string

// The common efforts. Not every model takes one.
const (
	EffortLow    Effort = "low"
	EffortMedium Effort = "medium"
	EffortHigh   Effort = "high"
)

// Options configure a [Model]. Nothing is read from the environment.
type Options struct {
	// Model is required, such as "claude-haiku-5-5".
	Model string
	// APIKey is required, unless BaseURL is a gateway that adds it.
	APIKey string
	// BaseURL is the part before /v1/messages. The default is Anthropic's.
	BaseURL string
	// Effort defaults to the model's own.
	Effort Effort
	// HTTPClient defaults to one that waits ten minutes. Redirects are never followed.
	HTTPClient *http.Client
}

// Model calls one model. It is safe for concurrent use.
type Model struct {
	settings service.Settings
	effort   Effort
}

// New checks the options and makes no call.
func New(o Options) (*Model, error) {
	s, err := service.Settings{Model: o.Model, APIKey: o.APIKey, BaseURL: o.BaseURL, HTTPClient: o.HTTPClient}.Prepare(defaultBaseURL)
	if err != nil {
		return nil, fmt.Errorf("anthropic: %w", err)
	}
	return &Model{settings: s, effort: o.Effort}, nil
}

// Complete implements [judge.Model].
func (m *Model) Complete(ctx context.Context, p judge.Prompt) (judge.Reply, error) {
	// The bare service reads no environment, and lets the linker drop the rest of the SDK.
	messages := sdk.MessageService{Options: []option.RequestOption{
		option.WithBaseURL(m.settings.BaseURL),
		option.WithAPIKey(m.settings.APIKey),
		option.WithHTTPClient(m.settings.HTTPClient),
		option.WithMaxRetries(0),
		option.WithRequestTimeout(service.Timeout),
		option.WithoutOpenTelemetry(),
	}}
	message, err := messages.New(ctx, m.params(p))
	if err != nil || message == nil {
		return judge.Reply{}, service.Explain(ctx, err)
	}
	return reply(message), nil
}

func (m *Model) params(p judge.Prompt) sdk.MessageNewParams {
	params := sdk.MessageNewParams{
		Model:     sdk.Model(m.settings.Model),
		MaxTokens: int64(cmp.Or(p.MaxTokens, defaultMaxTokens)),
		Messages:  []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock(p.User))},
	}
	params.OutputConfig.Effort = sdk.OutputConfigEffort(m.effort)
	if p.System != "" {
		params.System = []sdk.TextBlockParam{{Text: p.System}}
	}
	if len(p.Schema) > 0 {
		// The SDK's own field is a map, which would lose the order of the properties.
		param.SetJSON(fmt.Appendf(nil, `{"type":"json_schema","schema":%s}`, p.Schema), &params.OutputConfig.Format)
	}
	return params
}

func reply(message *sdk.Message) judge.Reply {
	u := message.Usage
	r := judge.Reply{Usage: judge.Usage{
		InputTokens:      int(u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens),
		CachedTokens:     int(u.CacheReadInputTokens),
		CacheWriteTokens: int(u.CacheCreationInputTokens),
		OutputTokens:     int(u.OutputTokens),
	}}
	for _, block := range message.Content {
		if block.Type == "text" {
			r.Text += block.Text
		}
	}
	switch message.StopReason {
	case sdk.StopReasonEndTurn, sdk.StopReasonStopSequence:
	case sdk.StopReasonRefusal:
		r.Stop = judge.Refused
	default:
		r.Stop = judge.CutOff
	}
	return r
}
