package words

import (
	"strings"
	"unicode/utf8"
)

// maxNote is the longest note that is told uncut, in characters.
const maxNote = 120

// note shortens a sentence to the stretch that holds its deciding word, at that byte offset, and the most figures.
func note(sentence string, at int) string {
	const reach, leadWords = 4 * maxNote, 6
	at = min(at, len(sentence))
	lead := sentence[max(0, at-reach):at]
	fields := strings.Fields(strings.ToValidUTF8(lead+sentence[at:min(len(sentence), at+reach)], ""))
	if whole := strings.Join(fields, " "); utf8.RuneCountInString(whole) <= maxNote {
		return whole
	}
	key := min(len(strings.Fields(lead+"x")), len(fields)) - 1
	from, to, most := key, key+1, -1
	for start := range key + 1 {
		// Among equals, the sentence's own opening is best, and else a few words before the deciding one.
		end, figures := stretch(fields, start)
		if end > key && (figures > most || figures == most && from > 0 && start <= key-leadWords) {
			from, to, most = start, end, figures
		}
	}
	text := []rune(strings.Join(fields[from:to], " "))
	short := string(text[:min(len(text), maxNote-2)])
	if from > 0 {
		short = "…" + short
	}
	if to < len(fields) || len(text) > maxNote-2 {
		short += "…"
	}
	return short
}

// stretch returns how far a note that starts at a field can run, and the figures in it.
func stretch(fields []string, start int) (end, figures int) {
	length := 1 // two ellipses, less one space
	for end = start; end < len(fields); end++ {
		if length += utf8.RuneCountInString(fields[end]) + 1; length > maxNote {
			break
		}
		if strings.ContainsAny(fields[end], "0123456789") {
			figures++
		}
	}
	return end, figures
}
