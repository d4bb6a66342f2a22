package main

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/orders"
)

const (
	offlineLabel = "OFFLINE: there is no -model. Fixed rules answer, mail is matched by its words, and nothing is learned."
	offlineHelp  = `Offline, I understand only "Tell me if …", "Tell me more", "Remember …", "Recall …" and "Write FILE TEXT".`
)

// thinkOffline stands in for a model: it picks a tool by the person's first words, and reads out its result.
func thinkOffline(_ context.Context, _ string, history []digest.Message) (step, error) {
	last := history[len(history)-1]
	if last.Role == digest.RoleTool {
		return readOut(last)
	}
	verb, rest, _ := strings.Cut(last.Text, " ")
	switch verb = strings.ToLower(verb); {
	case verb == "tell" && strings.HasPrefix(strings.ToLower(rest), "me more"):
		return tellMore(history)
	case verb == "tell":
		return calling(orders.SuggestToolName, map[string]string{"text": last.Text})
	case verb == "remember":
		return calling("remember", map[string]string{"text": rest})
	case verb == "recall":
		return calling("recall", map[string]string{"query": rest})
	case verb == "write":
		path, text, _ := strings.Cut(rest, " ")
		return calling(guard.Write, map[string]string{"path": path, "text": text})
	}
	return step{Say: offlineHelp}, nil
}

func tellMore(history []digest.Message) (step, error) {
	for _, message := range slices.Backward(history) {
		if message.Role == digest.RoleSystem {
			return calling("get_notice", map[string]string{"id": strings.TrimPrefix(message.Text, noticeShown)})
		}
	}
	return step{Say: "There has been no notice in this chat."}, nil
}

func calling(tool string, arguments map[string]string) (step, error) {
	encoded, err := json.Marshal(arguments)
	return step{Tool: tool, Arguments: string(encoded)}, err
}

func readOut(message digest.Message) (step, error) {
	var result struct {
		Error, Message string
		Memories       []string
		Notice         checkin.NoticeContext
	}
	err := json.Unmarshal([]byte(message.Text), &result)
	switch {
	case result.Error != "":
		return step{Say: "That did not work: " + result.Error}, err
	case message.Step == orders.SuggestToolName:
		return step{Say: "I can watch for that, if you keep it."}, err
	case message.Step == "get_notice":
		return step{Say: result.Notice.From + " wrote:\n" + cmp.Or(result.Notice.Text, result.Notice.Note)}, err
	case message.Step == "recall":
		return step{Say: cmp.Or(strings.Join(result.Memories, "\n"), "I remember nothing about that.")}, err
	}
	return step{Say: result.Message}, err
}
