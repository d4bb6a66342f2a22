package pattern_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/pattern"
)

func FuzzASieveFindsWhatItsPatternFinds(f *testing.F) {
	const expr = `(?i)\b(?:pins?|m?(?-i:TAN)|(?:one.time|security) (?:code|password)s?)\b|k[oó]o?d|x[a-c]+y|κωδικός|码`
	for _, text := range []string{
		"", "nothing\nhere", "shipping\nyour PIN\n\nmTAN, tan", "One-Time password", "one\ntime code", "ſecurity CODES",
		"\u212AÓOD", "xbby", "ΚΩΔΙΚΌΣ", "验证码", "\xffpin\xff",
	} {
		f.Add(text)
	}
	re, sieve := regexp.MustCompile(expr), pattern.LazySieve(expr)()
	f.Fuzz(func(t *testing.T, text string) {
		s := "pin " + text
		assert.Equal(t, pattern.FindWithin(re, s, 4, len(s)), sieve.FindWithin(s, 4, len(s)))
	})
}
