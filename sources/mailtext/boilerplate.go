package mailtext

import (
	"slices"
	"strings"
	"sync"
)

// A formula is a kind of stock sentence. A sentence is one only if it has all the
// cues of one spelling and no word outside the formula's, so it can hold no name,
// date, amount or event.
type formula struct {
	cues  []string
	words string
}

const commonWords = "a all an and any are as at be by can click e email emails for from here if in is it link mail message messages of on or our please the these this to us we you your"

// formulas has one entry for each bit of a byte.
var formulas = [8]formula{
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

// An outline is a word's first letter, last letter and length. It rules out nearly every
// sentence within a word or two, at a fraction of the cost of looking the words up.
type outline uint16

func outlineOf(word string) outline {
	return outline(word[0]&31)<<8 | outline(word[len(word)-1]&31)<<3 | outline(len(word)&7)
}

// lexicon gives, as bits, the formulas that allow a word or an outline.
type lexicon struct {
	words    map[string]uint8
	outlines [1 << 13]uint8
}

var vocabulary = sync.OnceValue(func() *lexicon {
	allowed := &lexicon{words: map[string]uint8{}}
	for i, f := range formulas {
		for word := range strings.FieldsSeq(commonWords + " " + f.words + " " + strings.Join(f.cues, " ")) {
			allowed.words[word] |= 1 << i
			allowed.outlines[outlineOf(word)] |= 1 << i
		}
	}
	return allowed
})

func isBoilerplate(sentence string) bool {
	possible, allowed := ^uint8(0), vocabulary()
	for word, rest := nextWord(sentence); word != ""; word, rest = nextWord(rest) {
		if possible &= allowed.outlines[outlineOf(word)]; possible == 0 {
			return false
		}
	}
	words := make([]string, 0, 16)
	for word, rest := nextWord(strings.ToLower(sentence)); word != ""; word, rest = nextWord(rest) {
		possible &= allowed.words[word]
		words = append(words, word)
	}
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
