package inert

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner = '\u200C'
	joiner    = '\u200D'
)

// Line returns s as one line of at most chars characters. Line breaks and tabs become a space,
// control, invisible and direction characters are removed, and the rest is as it was.
func Line(s string, chars int) string {
	return settle(s, chars, visible)
}

// visible is [Line] without a limit.
func visible(s string) string {
	var out strings.Builder
	last := ' '
	for i, r := range s {
		if unicode.IsSpace(r) && !unicode.Is(unicode.Zs, r) {
			if last == ' ' {
				continue
			}
			r = ' '
		}
		if hidden(r) && !shapes(last, r, s[i+utf8.RuneLen(r):]) {
			continue
		}
		out.WriteRune(r)
		last = r
	}
	return strings.TrimSpace(out.String())
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// shapes reports whether the invisible r changes how its neighbours are drawn,
// as it does inside an emoji or a Persian word.
func shapes(last, r rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch r {
	case joiner, nonJoiner:
		return (joins(last) || last == '\uFE0F') && rest != "" && joins(next)
	case '\uFE0E', '\uFE0F':
		return last >= utf8.RuneSelf && (unicode.IsSymbol(last) || unicode.IsPunct(last)) || next == '\u20E3' && !hidden(last)
	default:
		return unicode.Is(unicode.Variation_Selector, r) && unicode.Is(unicode.Han, last)
	}
}

func joins(r rune) bool {
	return r >= utf8.RuneSelf && !hidden(r) && unicode.In(r, unicode.L, unicode.M, unicode.S) &&
		!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Han)
}

// settle cleans and cuts s until neither changes it, because either can
// uncover more to clean: a cut turns "a.comb" into "a.com".
func settle(s string, chars int, clean func(string) string) string {
	const rounds = 16
	for range rounds {
		next := Cut(clean(s), chars)
		if next == s {
			return s
		}
		s = next
	}
	// Only text built in layers gets here. Its words are safe without their punctuation.
	return Cut(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), " "), chars)
}
