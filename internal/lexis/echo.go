package lexis

// The rules that read an order's grammar can misread it. So that this costs no plain match,
// a letter is also told when one sentence repeats enough of the order's words, in any order.
//
// echoes reports whether sentence i does, and at which word.
func (s *scale) echoes(i int) (word int, ok bool) {
	if !s.inLetter(i) || s.awaits {
		return 0, false
	}
	sentence := &s.sentences[i]
	shared := s.shared(i)
	for _, h := range sentence.hits {
		if h.rule != s.index || h.exception > 0 {
			continue
		}
		t := s.terms[h.term]
		if !t.anchor && !t.predicate || t.weak && !t.light || t.name {
			continue
		}
		enough := shared >= 2*ownWord || h.exact && (shared > ownWord || sentence.restsOn(t))
		if enough && sentence.affirms(h.word, t) {
			return h.word, true
		}
	}
	return 0, false
}

// restsOn reports whether one word of an order is enough in this sentence.
func (s *sentence) restsOn(t term) bool {
	personal := s.involves() || has(s.words(), speakers)
	switch {
	case t.light:
		return personal
	case t.detail:
		return false
	case t.event:
		return t.alone && t.definite() && (personal || t.distinctive())
	}
	return t.distinctive() && (personal && t.alone || t.anchor && t.predicate)
}

// affirms is [sentence.asserts] for any word of an order.
func (s *sentence) affirms(word int, t term) bool {
	if t.event || t.light {
		return s.asserts(word, t, false)
	}
	before := s.clauseBefore(word)
	return !s.supposes(word, before) && (t.negated && s.regrets() || !t.negated && !has(before, negations))
}

// What a word of the order counts for: as it stands in the sentence, or put another way or only in the heading.
const ownWord, looseWord = 2, 1

// shared weighs the order's words in sentence i, the title and the sender, each once.
func (s *scale) shared(i int) (weight int) {
	var own, loose uint64
	for n, hits := range [][]hit{s.sentences[i].hits, s.sentences[0].hits, s.sender} {
		for _, h := range hits {
			if h.rule != s.index || h.exception > 0 {
				continue
			}
			if bit := uint64(1) << min(h.term, 63); n == 0 && h.exact {
				own |= bit
			} else {
				loose |= bit
			}
		}
	}
	return ownWord*count(own) + looseWord*count(loose&^own)
}
