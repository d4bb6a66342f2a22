package inert

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner    = '\u200C'
	joiner       = '\u200D'
	blankBraille = '\u2800'
)

// Line returns s as one line of at most chars characters. Line breaks and tabs become a space,
// control, invisible and direction characters are removed, and the rest is as it was.
func Line(s string, chars int) string {
	return settle(s, chars, visible)
}

// visible is [Line] without a limit.
func visible(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	last := ' '
	for _, r := range Strip(s) {
		if unicode.IsSpace(r) && !unicode.Is(unicode.Zs, r) {
			if last == ' ' {
				continue
			}
			r = ' '
		}
		out.WriteRune(r)
		last = r
	}
	return strings.TrimSpace(out.String())
}

// Invisible reports whether r leaves no mark: a control (line breaks and tabs too), zero-width,
// direction, tag or filler character.
func Invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	ignorable := unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	return r == blankBraille || ignorable && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// Strip removes the [Invisible] characters of s, but for white space and those that change
// how their neighbours are drawn. Invalid UTF-8 becomes U+FFFD.
func Strip(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return (r < ' ' || r > '~') && r != '\n' }) {
		return s // Plain ASCII, as most text is.
	}
	var out strings.Builder
	out.Grow(len(s))
	last := ' '
	for i, r := range s {
		if Invisible(r) && !unicode.IsSpace(r) && !shapes(last, r, s[i+utf8.RuneLen(r):]) {
			continue
		}
		out.WriteRune(r)
		last = r
	}
	return out.String()
}

// shapes reports whether the invisible r changes how its neighbours are drawn,
// as it does inside an emoji or a Persian word.
func shapes(last, r rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch r {
	case joiner, nonJoiner:
		return (joins(last) || last == '\uFE0F') && rest != "" && joins(next)
	case '\uFE0E', '\uFE0F':
		return last >= utf8.RuneSelf && (unicode.IsSymbol(last) || unicode.IsPunct(last)) || next == '\u20E3' && !Invisible(last)
	default:
		return unicode.Is(unicode.Variation_Selector, r) && unicode.Is(unicode.Han, last)
	}
}

func joins(r rune) bool {
	return r >= utf8.RuneSelf && !Invisible(r) && unicode.In(r, unicode.L, unicode.M, unicode.S) &&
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
