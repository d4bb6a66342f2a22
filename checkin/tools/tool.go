// Package tools gives an assistant its tools as plain definitions with handlers, which any
// agent loop or MCP server can mount. No tool can turn on, change or remove an order, or
// change a setting.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/schema"
	"github.com/checkins/checkins/orders"
)

// Tool is one thing that an assistant can call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments.
	Schema json.RawMessage
	// ReadOnly says that a call changes nothing.
	ReadOnly bool
	// Call takes the model's arguments and returns a JSON object. An error's text is fit for the model.
	Call func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)
}

// New makes a tool whose schema comes from the struct In.
// Arguments that do not fit it are [checkin.ErrInvalid], and call is not made.
func New[In, Out any](name, description string, call func(context.Context, In) (Out, error)) Tool {
	return Tool{
		Name: name, Description: description, Schema: schema.Of[In](),
		Call: func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			var in In
			if len(bytes.TrimSpace(arguments)) > 0 {
				decoder := json.NewDecoder(bytes.NewReader(arguments))
				decoder.DisallowUnknownFields()
				if err := decoder.Decode(&in); err != nil {
					return nil, fmt.Errorf("%w: the arguments do not fit %s: %w", checkin.ErrInvalid, name, err)
				}
			}
			out, err := call(ctx, in)
			if err != nil {
				return nil, err
			}
			return json.Marshal(out)
		},
	}
}

// Turn says who is there in a turn of the assistant. The zero value is a turn that nobody attends.
type Turn struct {
	// Chat names the conversation, for the record of where a draft came from.
	Chat string
	// Attended says that the person can answer a card now. It is false in routines and background tasks.
	Attended bool
	// Guest says that the one who speaks is not the person. A guest gets no tools.
	Guest bool
	// OnDraft is called with each new draft, so that the host shows a card with Keep it and Not now.
	OnDraft func(orders.Order)
}
