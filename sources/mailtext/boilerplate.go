package mailtext

import (
	"slices"
	"strings"
	"sync"

	"github.com/checkins/checkins/internal/ascii"
)

// A formula is a kind of stock sentence. A sentence is one only if it has all the
// cues of one spelling and no word outside the formula's, so it can hold no name,
// date, amount or event.
type formula struct {
	cues  []string
	words string
}

const commonWords = "a all an and any are as at be by can click e email emails for from here if in is it link mail message messages of on or our please the these this to us we you your"

var formulas = [...]formula{
	{[]string{"unsubscribe", "manage preferences"},
		"about center change communications contact don future help like list longer mailing manage marketing no notification policy preferences privacy receive receiving settings stop subscription t terms time update visit want wish would"},
	{[]string{"view browser", "view online", "open browser", "trouble viewing", "view web"},
		"correctly displaying having images not page properly read see version"},
	{[]string{"html view", "html support", "html read", "html display", "html version"},
		"cannot capable client compatible does enable enabled format not only open program reader requires supports that use viewer"},
	{[]string{"rights reserved"}, ""},
	{[]string{"privacy terms"}, "center conditions contact cookie help policy service use"},
	{[]string{"not reply"}, "address automated automatic automatically directly do generated so was"},
	{[]string{"sent my iphone", "sent my ipad", "sent my phone", "sent my android", "get outlook"}, "ios"},
	{[]string{"intended recipient", "intended confidential", "notify sender delete"},
		"addressee attachments contain copies error have immediately information its may named not only privileged received s solely use"},
}

// usage is the set of formulas that allow a word, as bits, and whether it is in a cue.
type usage struct {
	formulas uint
	cue      bool
}

var vocabulary = sync.OnceValue(func() map[string]usage {
	allowed := map[string]usage{}
	for i, f := range formulas {
		cues := strings.Fields(strings.Join(f.cues, " "))
		for _, word := range append(strings.Fields(commonWords+" "+f.words), cues...) {
			use := allowed[word]
			allowed[word] = usage{use.formulas | 1<<i, use.cue || slices.Contains(cues, word)}
		}
	}
	return allowed
})

func isBoilerplate(sentence string) bool {
	var buffer [16]byte
	possible, allowed := ^uint(0), vocabulary()
	cued := false
	for word, rest := nextWord(sentence); word != ""; word, rest = nextWord(rest) {
		if len(word) > len(buffer) {
			return false
		}
		use := allowed[string(ascii.AppendLower(buffer[:0], word))]
		if possible &= use.formulas; possible == 0 {
			return false
		}
		cued = cued || use.cue
	}
	return cued && hasCue(sentence, possible)
}

func hasCue(sentence string, possible uint) bool {
	words := strings.FieldsFunc(strings.ToLower(sentence), func(r rune) bool { return r < 'a' || r > 'z' })
	for i, f := range formulas {
		if possible&(1<<i) != 0 && slices.ContainsFunc(f.cues, func(cue string) bool { return hasAll(words, cue) }) {
			return true
		}
	}
	return false
}

func hasAll(words []string, cue string) bool {
	for word := range strings.FieldsSeq(cue) {
		if !slices.Contains(words, word) {
			return false
		}
	}
	return true
}

// dropBoilerplate unwraps lines and removes stock sentences, unless they are all that the mail says.
func dropBoilerplate(lines []line) []line {
	kept := make([]line, 0, len(lines)/2+4)
	saysMore := false
	for paragraph := range paragraphs(lines) {
		l := unwrap(paragraph)
		if l.text = without(l.text, isBoilerplate); l.text != "" {
			kept = append(kept, l)
			saysMore = saysMore || !l.quoted
		}
	}
	if !saysMore {
		return lines
	}
	return kept
}
