package mailtext

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// merge makes one text of a mail's alternative versions. The last, which is the one
// that mail programs show, is kept whole; the others add the sentences that it lacks.
func merge(versions [][]line) []line {
	if len(versions) == 0 {
		return nil
	}
	lines := versions[len(versions)-1]
	var known phrases
	learnt := 0
	for _, version := range slices.Backward(versions[:len(versions)-1]) {
		if len(version) == 0 {
			continue
		}
		if len(lines) == 0 {
			lines = version
			continue
		}
		if known == nil {
			known = phrasesFor(lines)
		}
		known.learn(lines[learnt:])
		learnt = len(lines)
		for paragraph := range paragraphs(version) {
			l := unwrap(paragraph)
			l.text = known.unknown(l.text)
			if l.text != "" {
				l.origin = max(l.origin, otherVersion)
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// maxPhrases bounds memory. Past it, text may be kept twice.
const maxPhrases = 200_000

// phrase holds the hashes of the last word, the last two and the last three. At a text's start the longer equal the shorter.
type phrase [3]uint64

var wordSeed = maphash.MakeSeed()

func (p phrase) then(word string) phrase {
	const prime = 1099511628211 // It makes the words' order count.
	hash := maphash.String(wordSeed, word)
	return phrase{hash, p[0]*prime + hash, p[1]*prime + hash}
}

// phrases holds the hashes of a text's words and of its runs of two and three words.
type phrases map[uint64]bool

// phrasesFor has room for those of ordinary prose, since growing costs more than filling.
func phrasesFor(lines []line) phrases { return make(phrases, min(size(lines)/3, maxPhrases)) }

func (p phrases) learn(lines []line) {
	var run phrase
	for _, l := range lines {
		for word := range words(l.text) {
			if len(p) >= maxPhrases {
				return
			}
			run = run.then(word)
			p[run[0]], p[run[1]], p[run[2]] = true, true, true
		}
	}
}

// unknown returns the sentences of text that have a new run of words, as one changed word or figure gives.
func (p phrases) unknown(text string) string {
	var kept strings.Builder
	for sentence := range strings.SplitAfterSeq(text, ". ") {
		var run phrase
		for word := range words(sentence) {
			run = run.then(word)
			if !p[run[2]] {
				kept.WriteString(sentence)
				break
			}
		}
	}
	return strings.TrimSpace(kept.String())
}

// words yields the runs of letters, digits and pictographs in lower case, but for dropped links.
func words(text string) iter.Seq[string] {
	isGap := func(r rune) bool {
		return r == ' ' || !unicode.IsLetter(r) && !unicode.In(r, unicode.M, unicode.N, unicode.So)
	}
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), isGap) {
			if word != linkWord && !yield(word) {
				return
			}
		}
	}
}
