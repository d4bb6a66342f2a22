package mailtext

import "slices"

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
			known = make(phrases, min(size(lines)/3, maxPhrases))
		}
		known.learn(lines[learnt:])
		learnt = len(lines)
		for paragraph := range paragraphs(version) {
			l := unwrap(paragraph)
			if l.text = without(l.text, known.has); l.text != "" {
				l.origin = max(l.origin, otherVersion)
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// maxPhrases bounds memory. Past it, text may be kept twice.
const maxPhrases = 200_000

// phrases holds the hashes of a text's words and of its runs of two and three words.
type phrases map[uint64]struct{}

func (p phrases) learn(lines []line) {
	var run wordRun
	for _, l := range lines {
		for word, rest := nextWord(l.text); word != "" && len(p) < maxPhrases; word, rest = nextWord(rest) {
			if word == linkWord {
				continue
			}
			run.add(word)
			for _, hash := range run {
				p[hash] = struct{}{}
			}
		}
	}
}

// has reports whether each run of three words in the sentence is known,
// so that one changed word or figure makes it a new sentence.
func (p phrases) has(sentence string) bool {
	var run wordRun
	n := 0
	for word, rest := nextWord(sentence); word != ""; word, rest = nextWord(rest) {
		if word == linkWord {
			continue
		}
		run.add(word)
		if _, known := p[run[min(n, len(run)-1)]]; !known {
			return false
		}
		n++
	}
	return true
}

// wordRun holds the hashes of the last word, the last two and the last three.
type wordRun [3]uint64

func (r *wordRun) add(word string) {
	const prime = 1099511628211
	hash := uint64(len(word))
	for i := range len(word) {
		hash = (hash ^ uint64(word[i]|0x20)) * prime
	}
	hash ^= hash >> 29
	*r = wordRun{hash, r[0]*prime + hash, r[1]*prime + hash}
}
