package inert

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"github.com/checkins/checkins/internal/pattern"
)

const (
	masked = "••••"
	// piece keeps a time, a date or an amount together.
	piece = `(?:\p{Nd}+(?:[.,:/]\p{Nd}+)+|[\p{Nd}A-Za-z]+)`
)

var (
	token = pattern.Lazy(piece + `(?:-` + piece + `)*`)
	// digitCode is "482913", "482 913", "4 8 2 9" or "G-482913".
	digitCode = pattern.Lazy(`^(?:[A-Za-z]{1,4}-|(?i:pin|otp|code))?(\p{Nd}{4,10}|\p{Nd}{3}[ -]\p{Nd}{3}(?:[ -]\p{Nd}{3})?|` +
		`\p{Nd}{4}[ -]\p{Nd}{4}|\p{Nd}{2}(?: \p{Nd}{2}){1,3}|\p{Nd}(?:[ -]\p{Nd}){3,7})$`)
	mixedCode = pattern.Lazy(`^(?:[A-Za-z0-9]{5,10}|[A-Za-z0-9]{3,5}(?:-[A-Za-z0-9]{3,5}){1,3})$`)
	year      = pattern.Lazy(`^(?:19|20)\d\d$`)
	// flight ends in a flight's number, and unit is a figure with its unit: "10min", "1080p".
	flight = pattern.Lazy(`\b(?:[A-Z]{2}|[A-Z]\d|\d[A-Z]) ?\d{3,4}$`)
	unit   = pattern.Lazy(`^\d+[a-z]+$`)
)

// candidate is a stretch of text with the shape of a code.
type candidate struct {
	from, to int
	// value leaves out the spaces and hyphens.
	value string
	// mixed says that it has letters, as a booking's reference does.
	mixed bool
	// named says that it is written in one word with its name: "PIN4821".
	named bool
}

// MaskCodes hides whatever in s could be a one-time code or a PIN, for a reader that must not learn one.
// Times, dates, amounts, flights and marked order numbers stay.
func MaskCodes(s string) string { return newSearch().maskCodes(s, nil) }

// MaskTogether is [MaskCodes] for fields that came together, so that one can show what in another is a code.
func MaskTogether(fields ...*string) {
	whole := make([]string, len(fields))
	for i, field := range fields {
		whole[i] = *field
	}
	in := newSearch()
	for i, field := range fields {
		*field = in.maskCodes(*field, slices.Concat(whole[:i], whole[i+1:]))
	}
}

// search goes through each text once, however many fields it bears on.
type search struct {
	candidates   func(string) []candidate
	asksForCodes func(string) bool
}

func newSearch() search { return search{oncePerText(candidates), oncePerText(AsksForCodes)} }

func oncePerText[T any](find func(string) T) func(string) T {
	found := map[string]T{}
	return func(s string) T {
		if _, done := found[s]; !done {
			found[s] = find(s)
		}
		return found[s]
	}
}

func (in search) maskCodes(s string, around []string) string {
	s = maskSpelled(Strip(s))
	found := in.candidates(s)
	if len(found) == 0 {
		return s
	}
	texts := withAround(s, around)
	known := in.codesIn(texts, found)
	// This is the slow question, so it is asked last.
	speaksOfCodes := sync.OnceValue(func() bool { return slices.ContainsFunc(texts, in.asksForCodes) })
	return mask(s, found, func(c candidate) bool {
		switch {
		case known[c.value]:
			return true
		case isReference(s[:c.from]):
			return false
		case flight().MatchString(tailOf(s[:c.to])):
			return speaksOfCodes()
		case c.mixed:
			return standsAlone(s, c) || speaksOfCodes()
		}
		return !year().MatchString(c.value) || speaksOfCodes()
	})
}

// MaskKnownCodes hides only what its place in s, or in the text around it, shows to be a one-time code or a PIN.
func MaskKnownCodes(s string, around ...string) string {
	s, in := Strip(s), newSearch()
	found := in.candidates(s)
	if len(found) == 0 {
		return s
	}
	known := in.codesIn(withAround(s, around), found)
	return mask(s, found, func(c candidate) bool { return known[c.value] })
}

// withAround bounds the work on a long mail, in which a code comes early.
func withAround(s string, around []string) []string {
	const maxAround = 20_000
	texts := []string{s}
	for _, text := range around {
		texts = append(texts, head(text, maxAround))
	}
	return texts
}

func mask(s string, found []candidate, hides func(candidate) bool) string {
	var out strings.Builder
	done := 0
	for _, c := range found {
		if hides(c) {
			out.WriteString(s[done:c.from] + masked)
			done = c.to
		}
	}
	return out.String() + s[done:]
}

func candidates(s string) []candidate {
	var found []candidate
	for _, at := range tokens(s) {
		text := strings.ReplaceAll(s[at[0]:at[1]], "\u00A0", " ")
		c := candidate{from: at[0], to: at[1]}
		if digits := digitCode().FindStringSubmatchIndex(text); digits != nil {
			c.named = AsksForCodes(text[:digits[2]])
			c.from, text = c.from+digits[2], text[digits[2]:]
		} else if isMixedCode(text) {
			c.mixed = true
		} else {
			continue
		}
		c.value = strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), "-", "")
		if !isAmount(s[:c.from], s[c.to:]) {
			found = append(found, c)
		}
	}
	return found
}

func isMixedCode(text string) bool {
	hasDigit, hasLetter := strings.ContainsFunc(text, unicode.IsDigit), strings.ContainsFunc(text, unicode.IsLetter)
	capitalGroups := strings.Contains(text, "-") && text == strings.ToUpper(text)
	return hasLetter && (hasDigit || capitalGroups) && mixedCode().MatchString(text) && !unit().MatchString(text)
}

// tokens finds words and numbers, and joins groups of digits of one length, as in "482 913".
func tokens(s string) [][]int {
	var joined [][]int
	group := 0
	for _, at := range tokensWithDigitOrHyphen(s) {
		size := utf8.RuneCountInString(s[at[0]:at[1]])
		if size > 4 || strings.TrimFunc(s[at[0]:at[1]], unicode.IsDigit) != "" {
			size = 0
		}
		if size > 0 && size == group {
			last := joined[len(joined)-1]
			if between := s[last[1]:at[0]]; between == " " || between == "\u00A0" {
				last[1] = at[1]
				continue
			}
		}
		joined, group = append(joined, at), size
	}
	return joined
}

// tokensWithDigitOrHyphen spares the pattern the plain words, which are most of a mail.
func tokensWithDigitOrHyphen(s string) (found [][]int) {
	start := 0
	for word := range strings.SplitAfterSeq(s, " ") {
		if strings.ContainsFunc(word, func(r rune) bool { return r == '-' || unicode.IsDigit(r) }) {
			found = append(found, pattern.FindWithin(token(), s, start, start+len(word))...)
		}
		start += len(word)
	}
	return found
}

// isAmount reports whether a currency's sign or ISO code stands beside a number.
func isAmount(before, after string) bool {
	before, after = strings.TrimRight(before, " \u00A0"), strings.TrimLeft(after, " \u00A0")
	last, _ := utf8.DecodeLastRuneInString(before)
	next, size := utf8.DecodeRuneInString(after)
	second, _ := utf8.DecodeRuneInString(after[size:])
	if unicode.Is(unicode.Sc, last) || unicode.Is(unicode.Sc, next) && !unicode.IsDigit(second) {
		return true
	}
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	wordAfter := after[:strings.IndexFunc(head(after, 4)+" ", notLetter)]
	wordBefore := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	return isCurrency(wordBefore) || isCurrency(wordAfter)
}

func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil && word == strings.ToUpper(word)
}
