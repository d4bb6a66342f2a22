package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/checkin/tools"
	"github.com/checkins/checkins/orders"
)

// harmlessTools need no approval. The guard asks about any other.
func harmlessTools() map[string]guard.Risk {
	risks := map[string]guard.Risk{}
	for _, name := range []string{orders.SuggestToolName, "list_standing_orders", "list_told", "get_notice", "search_trail", "remember", "recall"} {
		risks[name] = guard.Autonomous
	}
	return risks
}

// showsNoMail reports whether a tool's result is free of strangers' text.
func showsNoMail(tool string) bool {
	return slices.Contains([]string{orders.SuggestToolName, "list_standing_orders", "remember", "recall", guard.Write}, tool)
}

type newFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// writeFileTool is this host's own, and the only tool here that acts on the world.
func writeFileTool() tools.Tool {
	type result struct {
		Message string `json:"message"`
	}
	return tools.New(guard.Write, "Write a text file.", func(_ context.Context, f newFile) (result, error) {
		return result{"Wrote " + f.Path + "."}, os.WriteFile(f.Path, []byte(f.Text), 0o600)
	})
}

func (c *chat) use(ctx context.Context, offered []tools.Tool, next step) (json.RawMessage, error) {
	i := slices.IndexFunc(offered, func(t tools.Tool) bool { return t.Name == next.Tool })
	if i < 0 {
		return nil, errors.New("there is no such tool")
	}
	arguments := json.RawMessage(cmp.Or(next.Arguments, "{}"))
	var target newFile
	if err := json.Unmarshal(arguments, &target); err != nil {
		return nil, fmt.Errorf("the arguments: %w", err)
	}
	if err := c.askGuard(ctx, guard.Action{Tool: next.Tool, Path: target.Path, Input: arguments}); err != nil {
		return nil, err
	}
	// Memory must know whether a stranger's text has been read before the assistant remembers anything.
	if err := c.handOver(ctx, true); err != nil {
		return nil, err
	}
	c.screen.print("  (" + next.Tool + ")")
	return offered[i].Call(ctx, arguments)
}

// askGuard returns nil if the action is allowed, outright or by the person.
func (c *chat) askGuard(ctx context.Context, action guard.Action) error {
	verdict, err := c.guard.Request(ctx, action)
	switch {
	case err != nil || verdict.Decision == guard.Allow:
		return err
	case verdict.Decision == guard.Block:
		return errors.New("blocked: " + verdict.Reason)
	}
	approve, err := c.screen.card("Allow this?", fmt.Sprintf("%s %s\n%s", action.Tool, action.Input, verdict.Reason), "Allow", "Deny")
	if err != nil {
		return err
	}
	if _, err := c.guard.Answer(ctx, verdict.ApprovalID, approve); err != nil {
		return err
	}
	return c.askGuard(ctx, action) // This time the person's answer decides.
}
