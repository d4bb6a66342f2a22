package mailtext

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDigit(c byte) bool        { return c-'0' < 10 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isAlphanumeric(c byte) bool { return isDigit(c) || isUpper(c&^0x20) }

// isASCII is false for the escape character too, which switches charsets.
func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf || text[i] == 0x1b {
			return false
		}
	}
	return true
}

// nextWord returns the first run of letters, digits and pictographs in text, and what follows it.
func nextWord(text string) (word, rest string) {
	start := -1
	for i, r := range text {
		inWord := r < utf8.RuneSelf && isAlphanumeric(byte(r)) ||
			r >= utf8.RuneSelf && unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So)
		switch {
		case inWord && start < 0:
			start = i
		case !inWord && start >= 0:
			return text[start:i], text[i:]
		}
	}
	if start < 0 {
		return "", ""
	}
	return text[start:], ""
}

// sentences yields the pieces of text, each with its final mark and the space after it.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := len(text)
			if i := strings.Index(text, ". "); i >= 0 {
				end = i + 2
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}

// without returns text less the sentences that drop picks.
func without(text string, drop func(sentence string) bool) string {
	var kept strings.Builder
	from, at := 0, 0
	for sentence := range sentences(text) {
		if drop(sentence) {
			kept.WriteString(text[from:at])
			from = at + len(sentence)
		}
		at += len(sentence)
	}
	if from == 0 {
		return text
	}
	return strings.TrimSpace(kept.String() + text[from:])
}
