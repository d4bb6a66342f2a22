package guard

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/judge/process"
)

// The tools and operations that the guard knows by name.
const (
	// Shell runs [Action.Command].
	Shell = "shell"
	// Read reads [Action.Path].
	Read = "read"
	// Write creates, changes or removes [Action.Path].
	Write = "write"
	// CreateRoutine is the operation of adding a routine.
	CreateRoutine = "routine.create"
)

const (
	maxNameBytes = 200
	maxPathBytes = 4096
	// maxQueuedBytes bounds the command and input of an action that waits for approval.
	maxQueuedBytes = 256 << 10
)

// Action is one use of a tool, or one operation.
type Action struct {
	// Tool is [Shell], [Read], [Write] or any other name, in any case.
	Tool string `json:"tool"`
	// Command is read as shell, whatever the tool is called.
	Command string `json:"command,omitempty"`
	// Path counts as written unless the tool is [Read].
	Path string `json:"path,omitempty"`
	// Dir is the absolute folder that the tool works in, if not [Options.WorkDir].
	Dir string `json:"dir,omitempty"`
	// Input is the rest of the arguments. An approval keeps it and is bound to it; no decision reads it.
	Input json.RawMessage `json:"input,omitempty"`
	// Key is the kind of work that wants the tool.
	Key process.Key `json:"key,omitempty"`
	// Backend is the agent that would run it, which may have a mode of its own.
	Backend string `json:"backend,omitempty"`
	// Caller is never read from JSON: the host sets it from the token that it checked.
	Caller Caller `json:"-"`
}

// Caller is who wants an operation. It matters only to risk tiers.
type Caller int

// The callers.
const (
	ByAssistant Caller = iota
	// ByReader is an assistant that showed the read token.
	ByReader
	// ByOwner is the person, who needs nobody's approval.
	ByOwner
)

// Risk is the tier of an operation.
type Risk string

// The tiers.
const (
	// Autonomous operations are allowed in both modes.
	Autonomous Risk = "autonomous"
	// ReadSensitive operations need the read token under [Options.EnforceReadToken].
	ReadSensitive Risk = "read_sensitive"
	// Approve operations need the person's approval in both modes.
	Approve Risk = "approve"
)

func (a Action) tool() string { return strings.ToLower(strings.TrimSpace(a.Tool)) }

func (a Action) validate() error {
	switch tool := a.tool(); {
	case tool == "":
		return invalid("the action names no tool")
	case max(len(a.Tool), len(a.Key), len(a.Backend)) > maxNameBytes:
		return invalid("the tool, key or back end is longer than %d bytes", maxNameBytes)
	case tool == Shell && strings.TrimSpace(a.Command) == "":
		return invalid("the tool shell needs a command")
	case (tool == Read || tool == Write) && a.Path == "":
		return invalid("the tool %s needs a path", tool)
	case max(len(a.Path), len(a.Dir)) > maxPathBytes:
		return invalid("the path is longer than %d bytes", maxPathBytes)
	case strings.ContainsRune(a.Path+a.Dir, 0):
		return invalid("the path holds a NUL")
	case a.Dir != "" && !filepath.IsAbs(a.Dir):
		return invalid("dir is not an absolute path")
	case len(a.Input) > 0 && !json.Valid(a.Input):
		return invalid("the input is not JSON")
	}
	return nil
}

// checkQueueable refuses what the person could not be shown exactly.
func (a Action) checkQueueable() error {
	switch {
	case len(a.Command)+len(a.Input) > maxQueuedBytes:
		return invalid("an action that needs approval may be at most %d KiB", maxQueuedBytes>>10)
	case !utf8.ValidString(a.Command) || !utf8.ValidString(a.Path) || !utf8.ValidString(a.Dir):
		return invalid("an action that needs approval must be UTF-8")
	}
	return nil
}

// fingerprint is the same only for the same action, apart from the spacing of its input.
func (a Action) fingerprint() string {
	var input bytes.Buffer
	_ = json.Compact(&input, a.Input) // Valid, or else empty.
	return ids.Hash(a.tool(), a.Command, a.Path, a.Dir, input.String(), string(a.Key), a.Backend)
}

// summary leaves out the input, which may be a mail or a document.
func (a Action) summary() string { return strings.TrimSpace(a.Tool + " " + a.Command + a.Path) }
