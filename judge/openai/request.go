package openai

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/internal/service"
)

type request struct {
	Model               string         `json:"model"`
	Messages            []message      `json:"messages"`
	MaxTokens           int            `json:"max_tokens,omitzero"`
	MaxCompletionTokens int            `json:"max_completion_tokens,omitzero"`
	ReasoningEffort     Effort         `json:"reasoning_effort,omitzero"`
	Temperature         *float64       `json:"temperature,omitzero"`
	ResponseFormat      responseFormat `json:"response_format,omitzero"`
	PromptCacheOptions  cacheOptions   `json:"prompt_cache_options,omitzero"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type cacheOptions struct {
	Mode string `json:"mode"`
}

// dialect says which optional fields a server takes.
type dialect struct {
	schemaField bool
	// completionTokens picks the limit's newer name. OpenAI's reasoning models refuse
	// the older one, and Ollama silently ignores the newer.
	completionTokens bool
	// zeroTemperature overrides local servers, whose default suits chat and not judging.
	zeroTemperature bool
	// noCacheWrites saves OpenAI's surcharge for caching a prompt that never comes again.
	noCacheWrites bool
}

func dialectOf(host string) dialect {
	own := strings.HasSuffix(host, ".openai.com")
	openAI := own || strings.HasSuffix(host, ".openai.azure.com")
	return dialect{completionTokens: openAI, zeroTemperature: !openAI, noCacheWrites: own}
}

// adapt drops the field that a refusal names, and reports whether there was one.
func (d *dialect) adapt(f *service.Failure, p judge.Prompt) bool {
	switch f.Status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError, http.StatusNotImplemented:
	default:
		return false
	}
	switch {
	case d.schemaField && len(p.Schema) > 0 && f.Mentions("response_format", "response format", "json_schema", "structured output"):
		d.schemaField = false
	case !d.completionTokens && f.Mentions("max_completion_tokens") && f.Mentions("unsupported", "not supported"):
		d.completionTokens = true
	case d.zeroTemperature && f.Mentions("temperature"):
		d.zeroTemperature = false
	case d.noCacheWrites && f.Mentions("prompt_cache_options"):
		d.noCacheWrites = false
	default:
		return false
	}
	return true
}

func (d dialect) request(model string, effort Effort, p judge.Prompt) request {
	r := request{Model: model, ReasoningEffort: effort}
	switch {
	case len(p.Schema) == 0:
	case d.schemaField:
		r.ResponseFormat = responseFormat{Type: "json_schema", JSONSchema: namedSchema{Name: "answer", Strict: true, Schema: p.Schema}}
	default:
		p.System += "\nReply with only JSON of this schema: " + string(p.Schema)
	}
	if p.System != "" {
		r.Messages = append(r.Messages, message{Role: "system", Content: p.System})
	}
	r.Messages = append(r.Messages, message{Role: "user", Content: p.User})
	if d.completionTokens {
		r.MaxCompletionTokens = p.MaxTokens
	} else {
		r.MaxTokens = p.MaxTokens
	}
	if d.zeroTemperature {
		r.Temperature = new(0.0)
	}
	if d.noCacheWrites {
		r.PromptCacheOptions.Mode = "explicit"
	}
	return r
}
