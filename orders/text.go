package orders

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/checkins/checkins/internal/lexis"
)

func cleanText(text string) (string, error) {
	const longestInput = 64 << 10
	if len(text) > longestInput {
		return "", invalid("the text is too long: an order has at most %d characters", MaxText)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, utf8.RuneError) {
		return "", invalid("the text is not valid UTF-8")
	}
	text = oneLine(text)
	switch n := utf8.RuneCountInString(text); {
	case n < MinText:
		return "", invalid("the text is too short: an order has at least %d characters", MinText)
	case n > MaxText:
		return "", invalid("the text is too long: an order has at most %d characters, and this has %d", MaxText, n)
	case lexis.Plain(text) == "":
		return "", invalid("the text has no words in it")
	}
	return text, nil
}

// oneLine collapses white space and drops what cannot be seen, so that the person
// and the model read the same order. Joiners stay: emoji and Persian need them.
func oneLine(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Cf) && !unicode.IsSpace(r) && !unicode.Is(unicode.Join_Control, r) {
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
