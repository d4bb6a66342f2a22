// Package linediff says what changed between two versions of a note, in words for the judge.
package linediff

import (
	"slices"
	"strings"
)

// line is a line of a note and the Markdown heading that it stands under.
type line struct{ heading, text string }

// Describe lists the lines that were added, removed or moved to another heading, and is empty
// if there are none. Indentation, blank lines and the order within a section are not changes.
// It takes time in proportion to its input.
func Describe(before, after string) string {
	old, current := split(before), split(after)
	whole := func(l line) line { return l }
	left, arrived := subtract(old, current, whole), subtract(current, old, whole)

	text := func(l line) line { return line{text: l.text} }
	removed, added := subtract(left, arrived, text), subtract(arrived, left, text)

	// Lines under a heading that is itself new have not moved: their section was renamed or split.
	known := map[string]bool{}
	for _, l := range old {
		known[l.text] = true
	}
	moved := slices.DeleteFunc(subtract(arrived, added, whole), func(l line) bool { return !known[l.heading] })
	moved = subtract(moved, orphans(left, current), text)

	var b strings.Builder
	write(&b, "Added", added)
	write(&b, "Removed", removed)
	write(&b, "Moved, now", moved)
	return strings.TrimSpace(b.String())
}

// Shared is the part of the longer note's lines that both notes have, from 0 to 1.
func Shared(a, b string) float64 {
	first, second := split(a), split(b)
	own := subtract(first, second, func(l line) line { return line{text: l.text} })
	return float64(len(first)-len(own)) / float64(max(len(first), len(second), 1))
}

// Plain is a whole note in the form that [Describe] gives to its lines.
func Plain(note string) string {
	var b strings.Builder
	for _, l := range split(note) {
		b.WriteString(l.text + "\n")
	}
	return strings.TrimSpace(b.String())
}

func split(note string) []line {
	var lines []line
	var heading string
	for _, text := range strings.FieldsFunc(note, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// To the judge, a line that starts with ">" is quoted history rather than news.
		switch text = strings.TrimSpace(strings.TrimLeft(text, "> \t")); {
		case text == "":
		case text[0] == '#' && strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
			heading = text
			lines = append(lines, line{text: text})
		default:
			lines = append(lines, line{heading, text})
		}
	}
	return lines
}

// subtract returns a without one line for each line of b that has the same key.
func subtract(a, b []line, key func(line) line) []line {
	spare := make(map[line]int, len(b))
	for _, l := range b {
		spare[key(l)]++
	}
	var rest []line
	for _, l := range a {
		if spare[key(l)] == 0 {
			rest = append(rest, l)
			continue
		}
		spare[key(l)]--
	}
	return rest
}

// orphans returns the lines whose heading is no longer in the note.
func orphans(lines, note []line) []line {
	present := map[string]bool{"": true}
	for _, l := range note {
		present[l.text] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return present[l.heading] })
}

func write(b *strings.Builder, verb string, lines []line) {
	for i, l := range lines {
		if i == 0 || l.heading != lines[i-1].heading {
			b.WriteString("\n" + verb)
			if l.heading != "" {
				b.WriteString(" under “" + strings.TrimLeft(l.heading, "# ") + "”")
			}
			b.WriteString(":\n")
		}
		b.WriteString(l.text + "\n")
	}
}
