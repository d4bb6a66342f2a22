// Package finding ranks what the guard notices about an action.
package finding

import "fmt"

// Level says what a finding means for each mode. The zero Level is harmless.
type Level int

// The levels, from mild to grave.
const (
	// Harmless actions are allowed in both modes.
	Harmless Level = iota
	// Changes need approval in Safe mode only.
	Changes
	// Unclear actions need approval in both modes.
	Unclear
	// Permissions marks a change of who may use the check-in's files, which Safe mode refuses.
	Permissions
	// Forbidden actions are blocked in both modes.
	Forbidden
)

// Finding is one thing noticed. The zero Finding is harmless.
type Finding struct {
	Level  Level
	Reason string
}

// New formats the reason.
func New(level Level, format string, args ...any) Finding {
	return Finding{level, fmt.Sprintf(format, args...)}
}

// Set holds the first reason found at each level.
type Set [Forbidden + 1]string

// Add notes f.
func (s *Set) Add(f Finding) {
	if s[f.Level] == "" {
		s[f.Level] = f.Reason
	}
}
