package judge

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/checkins/checkins/internal/fence"
)

// mostTokens bounds the tokens of s, for money. A token holds at least a byte of what the
// tokenizer sees, which may be s normalised, and in which a bad byte has become U+FFFD.
func mostTokens(s string) int {
	if !utf8.ValidString(s) {
		s = string([]rune(s))
	}
	return max(len(s), len(norm.NFKC.String(s)))
}

// A weight is a cautious estimate of tokens, in thirds, for fitting a context.
// The bound used for money would leave three quarters of a small context empty.
type weight int

const token weight = fence.TokenWeight

func weigh(s string) (w weight) {
	for i := range len(s) {
		w += byteWeight(s[i])
	}
	return w
}

func byteWeight(b byte) weight { return weight(fence.ByteWeight(b)) }

// stretch is a number of bytes such that no piece of s that long outweighs budget.
func stretch(s string, budget weight) int {
	shortest, start := len(s), 0
	var w weight
	for end := range len(s) {
		for w += byteWeight(s[end]); w > budget; start++ {
			shortest = min(shortest, end-start)
			w -= byteWeight(s[start])
		}
	}
	return shortest
}
