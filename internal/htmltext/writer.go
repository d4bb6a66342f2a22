package htmltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/ascii"
)

type gap int

const (
	none gap = iota
	space
	newline
)

// writer collapses white space as a browser does.
type writer struct {
	text    strings.Builder
	pending gap
	struck  bool
}

func (w *writer) separate(g gap) { w.pending = max(w.pending, g) }

func (w *writer) write(text string, l *look) {
	for text != "" {
		if c := text[0]; c == ' ' || c == '\t' || c == '\n' && !l.preformatted {
			w.separate(space)
			text = text[1:]
			continue
		}
		if words := strings.TrimSuffix(text[:ascii.Plain(text)], " "); words != "" {
			w.word(words, l)
			text = text[len(words):]
			continue
		}
		r, n := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' && l.preformatted:
			w.separate(newline)
		case unicode.IsSpace(r):
			w.separate(space)
		case !Invisible(r):
			w.word(text[:n], l)
		}
		text = text[n:]
	}
	if w.struck {
		w.text.WriteString("~~")
		w.struck = false
	}
}

func (w *writer) word(word string, l *look) {
	first := w.text.Len() == 0
	switch {
	case first:
	case w.pending == newline:
		w.text.WriteByte('\n')
	case w.pending == space:
		w.text.WriteByte(' ')
	}
	if l.quoted && (first || w.pending == newline) {
		w.text.WriteString("> ")
	}
	if l.struck && !w.struck {
		w.text.WriteString("~~")
		w.struck = true
	}
	w.pending = none
	w.text.WriteString(word)
}

// Invisible reports whether r leaves no mark: a control, zero-width, direction,
// tag or filler character. The non-joiner goes too, though some scripts spell with it.
func Invisible(r rune) bool {
	return unicode.IsControl(r) || r == '\u2800' ||
		r >= '\u00ad' && unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
