package fence

import "unicode/utf8"

// thirds is the weight of one token.
const thirds = 3

// Tokens is a cautious estimate of the tokens in s, for fitting a context. It is no bound for money.
func Tokens(s string) int {
	weight := 0
	for i := range len(s) {
		weight += byteWeight(s[i])
	}
	return (weight + thirds - 1) / thirds
}

// Cut returns the longest start of s that has at most so many [Tokens], and ends after a whole character.
func Cut(s string, tokens int) string {
	weight, whole := 0, 0
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			whole = i
		}
		if weight += byteWeight(s[i]); weight > tokens*thirds {
			return s[:whole]
		}
	}
	return s
}

// byteWeight allows for small models' tokenizers, which split digits and rarer scripts finely.
func byteWeight(b byte) int {
	switch {
	case 'a' <= b && b <= 'z', b == ' ', !utf8.RuneStart(b):
		return 1
	case b >= 0xF0: // an emoji or a rare ideograph
		return 2 * thirds
	case b >= 0xC0 && b < 0xE0: // accented Latin, Greek, Cyrillic, Hebrew, Arabic
		return 2
	default:
		return thirds
	}
}
