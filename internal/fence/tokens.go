package fence

import "unicode/utf8"

// TokenWeight is the weight of one token.
const TokenWeight = 3

// Tokens is a cautious estimate of the tokens in s, for fitting a context. It is no bound for money.
func Tokens(s string) int {
	weight := 0
	for i := range len(s) {
		weight += ByteWeight(s[i])
	}
	return (weight + TokenWeight - 1) / TokenWeight
}

// Cut returns the longest start of s that has at most so many [Tokens], and ends after a whole character.
func Cut(s string, tokens int) string {
	weight, whole := 0, 0
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			whole = i
		}
		if weight += ByteWeight(s[i]); weight > tokens*TokenWeight {
			return s[:whole]
		}
	}
	return s
}

// ByteWeight is one byte's share of [Tokens].
// It allows for small models' tokenizers, which split digits and rarer scripts finely.
func ByteWeight(b byte) int {
	switch {
	case 'a' <= b && b <= 'z', b == ' ', !utf8.RuneStart(b):
		return 1
	case b >= 0xF0: // an emoji or a rare ideograph
		return 2 * TokenWeight
	case b >= 0xC0 && b < 0xE0: // accented Latin, Greek, Cyrillic, Hebrew, Arabic
		return 2
	default:
		return TokenWeight
	}
}
