package main

import (
	"context"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/checkin/tools"
)

// assistantTurn counts as attended, because a draft's card waits on the page.
var assistantTurn = tools.Turn{Chat: "assistant", Attended: true}

// mcp serves the assistant's tools. They are the same for every token.
func (s *server) mcp() http.Handler {
	// Each caller has a server of its own, since a tool's context is not the request's.
	servers := map[guard.Caller]func() *mcp.Server{}
	for _, caller := range []guard.Caller{guard.ByAssistant, guard.ByReader, guard.ByOwner} {
		servers[caller] = sync.OnceValue(func() *mcp.Server { return s.toolServer(caller) })
	}
	return mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server { return servers[callerOf(r.Context())]() },
		// The SDK's own check of the Host header knows nothing of -public-url; protect has made it.
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true},
	)
}

func (s *server) toolServer(caller guard.Caller) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "checkins", Version: "1"}, nil)
	for _, tool := range append(tools.For(s.me, assistantTurn), s.memory.Tools(assistantTurn)...) {
		server.AddTool(&mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: new(false), OpenWorldHint: new(false)},
		}, s.callTool(caller, tool))
	}
	return server
}

func (s *server) callTool(caller guard.Caller, tool tools.Tool) mcp.ToolHandler {
	need := assistant
	if tool.ReadOnly && tool.Name != "list_standing_orders" {
		need = sensitive
	}
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var result mcp.CallToolResult
		if err := s.authorize(ctx, caller, need); err != nil {
			result.SetError(err)
		} else if out, err := tool.Call(ctx, req.Params.Arguments); err != nil {
			result.SetError(err)
		} else {
			result.Content, result.StructuredContent = []mcp.Content{&mcp.TextContent{Text: string(out)}}, out
		}
		return &result, nil
	}
}
