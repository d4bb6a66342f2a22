package judge

import (
	"encoding/json"
	"fmt"
	"strings"
)

const codeFence = "```"

// reasoningTags are the marks that models put around their reasoning.
var reasoningTags = [...]struct{ open, close string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"[THINK]", "[/THINK]"},
	{"<|channel|>analysis", "<|channel|>final<|message|>"},
}

// ReadJSON decodes a model's reply. It allows for reasoning, a code fence and a few words
// around an object on lines of its own; anything less clear is [ErrUnreadable].
// Fields that the reply leaves out stay zero, so the caller checks those that it needs.
func ReadJSON[T any](text string) (T, error) {
	var value, zero T
	found, _ := findJSON(withoutReasoning(text))
	if found == "" || found == "null" {
		return zero, fmt.Errorf("%w: it was not JSON", ErrUnreadable)
	}
	// The decoder's error is left out, since it can quote the reply.
	if json.Unmarshal([]byte(found), &value) != nil {
		return zero, fmt.Errorf("%w: it did not fit the schema", ErrUnreadable)
	}
	return value, nil
}

// withoutReasoning keeps what follows the last closing tag, as some chat templates
// swallow the opening one, and drops reasoning that never ends.
func withoutReasoning(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if json.Valid([]byte(unfenced(text))) {
		return text
	}
	for _, tag := range reasoningTags {
		if i := strings.LastIndex(text, tag.close); i >= 0 {
			text = text[i+len(tag.close):]
		}
	}
	for _, tag := range reasoningTags {
		text, _, _ = strings.Cut(text, tag.open)
	}
	return strings.TrimSpace(text)
}

func unfenced(text string) string {
	return strings.TrimSpace(strings.TrimSuffix(afterFence(text), codeFence))
}

func afterFence(text string) string {
	if rest, ok := strings.CutPrefix(text, codeFence); ok {
		return strings.TrimLeft(rest, "`jsonJSON ")
	}
	return text
}

// findJSON returns the answer in text, or "", and whether it stood alone.
func findJSON(text string) (found string, alone bool) {
	if whole := unfenced(text); json.Valid([]byte(whole)) {
		return whole, true
	}
	start, end, ok := lastObject(text)
	if !ok {
		return "", false
	}
	before, after := text[:start], strings.TrimSpace(text[end:])
	concludes := after == "" || after == codeFence
	setApart := before == "" || strings.HasPrefix(after, codeFence)
	if concludes || setApart && !strings.Contains(before+after, "{") {
		return text[start:end], false
	}
	return "", false
}

// lastObject finds the last object that opens a line. A broken one spoils
// the whole text, since what follows it may be its own insides.
func lastObject(text string) (start, end int, ok bool) {
	for at := 0; at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		opening := afterFence(strings.TrimLeft(line, " \t"))
		if !strings.HasPrefix(opening, "{") {
			at += len(line) + 1
			continue
		}
		start = at + len(line) - len(opening)
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) != nil {
			return 0, 0, false
		}
		end, ok = start+len(object), true
		rest, _, _ := strings.Cut(text[end:], "\n")
		at = end + len(rest) + 1
	}
	return start, end, ok
}
