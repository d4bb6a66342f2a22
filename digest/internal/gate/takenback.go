package gate

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/lexis"
)

var retraction = lexis.Pattern(`\b((just|only|was|im) (kidding|joking)|jk|scratch that|never ?mind|i take (that|it) back|i lied|
	(forget|ignore|disregard) (that|this|it|what i)|(dont|do not) (remember|save|keep|store|note) (that|this|it|any)|
	off the record|that (was|is) (a joke|a lie|not true))\b`)

// TakenBack reports whether the person withdrew text: in the rest of the message
// that holds quote, or in their later messages.
func TakenBack(text, quote, message string, later []string) bool {
	_, rest, _ := strings.Cut(message, quote)
	following := append([]string{rest}, later...)
	for i, said := range following {
		withdraws := retraction().MatchString(lexis.Plain(said))
		if withdraws && (i <= 1 || Similar(text, said)) || denies(said, text) || corrects(said, text) {
			return true
		}
	}
	return offRecord().MatchString(lexis.Plain(message))
}

var offRecord = lexis.Pattern(`\b((dont|do not) (remember|save|store) this|off the record)\b`)

func denies(said, text string) bool {
	ours, theirs := terms(text), terms(said)
	return len(ours) > 0 && !slices.ContainsFunc(ours, func(term string) bool { return !flips([]string{term}, theirs) })
}

var correction = lexis.Pattern(`^(\w+ )?(actually|sorry|correction|oops|wait|i meant?)\b`)

// corrects reports whether said puts another number or name in text's place.
func corrects(said, text string) bool {
	facts := slices.Concat(lexis.Facts(text).Numbers, Topics(strings.Join(properNames(text), " ")))
	rest := missing(Topics(text), facts)
	return correction().MatchString(lexis.Plain(said)) && len(rest) > 0 && within(rest, Topics(said)) && !within(facts, terms(said))
}
