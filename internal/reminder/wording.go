package reminder

import (
	"slices"

	"github.com/checkins/checkins/internal/lexis"
)

// A thing that does not call itself a reminder can be news in the old words, as "moved from the
// Terrace to the Garden" is after its reverse. So each of its statements must follow the wording
// of one earlier sentence, from which it may only leave words out.

// maxWording is how many words a gist keeps in order. A thing whose statements have more is always news.
const maxWording = 160

// endOfSentence stands between the sentences of a wording.
const endOfSentence = "."

// collectWording notes all that the thing says, and the statements that must have been made before.
func (r *reading) collectWording(lines []line) {
	for i, l := range lines {
		if l.courtesy || len(l.wording) == 0 {
			continue
		}
		r.wording = append(append(r.wording, l.wording...), endOfSentence)
		if title := i == 0; !r.cue && !l.isBare() && (!title || len(lines) == 1) {
			r.statements = append(append(r.statements, l.wording...), endOfSentence)
		}
	}
}

// isBare reports whether a sentence only gives values, as "NW 402 departs at 14:05" does. Their facts decide.
func (l line) isBare() bool { return len(l.stems) == 0 && len(l.kinds) == 0 && !l.hasStatus }

// follows reports whether each sentence of statements is a sentence of the wording, or part of one.
func follows(statements, wording hashes) bool {
	earlier := wording.sentences()
	for _, statement := range statements.sentences() {
		if !slices.ContainsFunc(earlier, func(sentence []uint32) bool { return lexis.InOrder(statement, sentence) }) {
			return false
		}
	}
	return true
}

func (h hashes) sentences() (sentences [][]uint32) {
	end := hash(endOfSentence)
	for rest := h.list(); len(rest) > 0; {
		length := slices.Index(append(rest, end), end)
		sentences, rest = append(sentences, rest[:length]), rest[min(length+1, len(rest)):]
	}
	return sentences
}
