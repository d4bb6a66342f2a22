package judge

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/sources"
)

const (
	// passageBytes is the most of a text that the model sees at once. It overlooks a sentence in a longer one.
	passageBytes = 1_000
	// sentenceBytes bounds a sentence, and so a quote and what one passage repeats of the last.
	sentenceBytes = 240
	// shortPassage is the most that is not worth reading again in halves.
	shortPassage = 650
	// asksOfPassage is the whole and its halves.
	asksOfPassage = 3
	// mostNarrowings halves the sentences of a passage down to one.
	mostNarrowings = 11
)

// sentenceEnd is punctuation only, so that it holds in any language.
var sentenceEnd = regexp.MustCompile(`[.!?।؟]\s+|[。！？]\s*|\n\s*`)

// sentenceEnds lists where a text can be cut, its end included.
func sentenceEnds(text string) (ends []int) {
	start := 0
	for _, found := range append(sentenceEnd.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		for start < found[1] {
			start += leadingWords(text[start:found[1]], sentenceBytes)
			ends = append(ends, start)
		}
	}
	return ends
}

// leadingWords is the length of the longest start of text within limit, cut between words or else characters.
func leadingWords(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space >= limit/2 {
		return space + 1
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// passage is what the model sees of a thing at once.
type passage struct {
	text string
	// history is what a reply quotes of earlier mail.
	history string
}

func (p passage) isReply() bool { return p.history != "" }

// passagesOf covers a thing's own text, each part with the latest history, and then the rest of the history.
// A small context has no room for the examples of replies, so there history stays in the text.
func passagesOf(thing sources.Thing, contextTokens int) (all []passage) {
	apart := thing.Kind == sources.KindMail && contextTokens >= localContext
	var own, quoted strings.Builder
	for line := range strings.Lines(thing.Text) {
		if old, isQuoted := strings.CutPrefix(line, ">"); isQuoted && apart {
			quoted.WriteString(old)
		} else {
			own.WriteString(line)
		}
	}
	texts, histories := passages(own.String()), passages(quoted.String())
	for _, text := range texts {
		all = append(all, passage{text: text, history: histories[0]})
	}
	for _, history := range histories[1:] {
		all = append(all, passage{text: texts[0], history: history})
	}
	return all
}

// halves share the sentence in the middle. A short passage has none.
func (p passage) halves() []passage {
	if len(p.text) <= shortPassage {
		return nil
	}
	ends := sentenceEnds(p.text)
	middle, _ := slices.BinarySearch(ends, len(p.text)/2)
	return []passage{{text: p.text[:ends[middle]], history: p.history}, {text: p.text[ends[middle-1]:], history: p.history}}
}

// passages covers the whole text. Each repeats the last sentence of the one before, so that no cut splits the news.
func passages(text string) (all []string) {
	var start, lastSentence, end int
	for _, next := range sentenceEnds(text) {
		if next-start > passageBytes {
			all, start = append(all, text[start:end]), lastSentence
		}
		lastSentence, end = end, next
	}
	return append(all, text[start:])
}

func mostPassages(bytes int) int { return 1 + bytes/(passageBytes-2*sentenceBytes) }

// decidingWords finds the sentence with which the passage turns to yes. It asks only about
// starts of the passage, which the server has mostly read already.
func (r *yesNoRun) decidingWords(ctx context.Context, thing sources.Thing, match yesNoMatch) (quote, note string, err error) {
	text := match.passage.text
	cuts := append([]int{0}, sentenceEnds(text)...)
	low, high := 0, len(cuts)-1
	for low < high {
		middle := (low + high) / 2
		g, err := r.grade(ctx, thing, passage{text: text[:cuts[middle]], history: match.passage.history}, match.order)
		if err != nil {
			return "", "", err
		}
		if g.margin >= match.margin/2 {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if high == 0 {
		// The title decides, and the text has the details.
		return thing.Title[:leadingWords(thing.Title, sentenceBytes)], mailFence.Line(text, sentenceBytes), nil
	}
	quote = strings.TrimSpace(text[cuts[high-1]:cuts[high]])
	return quote, mailFence.Line(quote, sentenceBytes), nil
}
