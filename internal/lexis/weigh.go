package lexis

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/checkins/checkins/sources"
)

// reading is a thing with the orders' words found in it.
type reading struct {
	sender []hit
	// sentences start with the title.
	sentences []sentence
}

func (m *Matcher) read(t sources.Thing) *reading {
	r := &reading{sender: m.find(t.From), sentences: []sentence{{text: t.Title, hits: m.find(t.Title)}}}
	for text := range Sentences(t.Text) {
		s := sentence{text: text, hits: m.find(text)}
		if strings.HasPrefix(text, "From:") { // of a forwarded mail
			r.sender = append(r.sender, s.hits...)
		}
		r.sentences = append(r.sentences, s)
	}
	const longestSignature = 20
	if last := r.sentences[len(r.sentences)-1]; len(r.sentences) > 2 && len(last.text) <= longestSignature {
		r.sender = append(r.sender, last.hits...)
	}
	return r
}

// found is which slots of a rule occur in some stretch of a thing.
type found struct{ all, exact, names uint64 }

func (f found) with(o found) found {
	return found{f.all | o.all, f.exact | o.exact, f.names | o.names}
}

func foundIn(hits []hit, index int, r *rule) (f found) {
	for _, h := range hits {
		if h.rule != index || h.exception > 0 {
			continue
		}
		t := r.terms[h.term]
		f.all |= t.slot
		if h.exact && !t.weak {
			f.exact |= t.slot
		}
		if t.name {
			f.names |= t.slot
		}
	}
	return f
}

// scale weighs one thing against one rule.
type scale struct {
	*reading
	*rule
	index int
	// in holds what each sentence has; from, the sender; anywhere, the whole thing.
	in             []found
	from, anywhere found
	// passing is the first sentence with a sum that passes the rule's threshold, or -1.
	passing int
}

func (r *reading) weigh(index int, rule *rule) Match {
	s := scale{reading: r, rule: rule, index: index, in: make([]found, len(r.sentences)), passing: -1}
	s.from = foundIn(r.sender, index, rule)
	s.anywhere = s.from
	for i := range r.sentences {
		s.in[i] = foundIn(r.sentences[i].hits, index, rule)
		s.anywhere = s.anywhere.with(s.in[i])
	}
	best := Match{Order: rule.order}
	if s.anywhere.all == 0 && len(rule.terms) > 0 {
		return best
	}
	if rule.amount != nil {
		for i := 0; i < len(r.sentences) && s.passing < 0; i++ {
			if slices.ContainsFunc(sums(r.sentences[i].words()), rule.amount.passes) {
				s.passing = i
			}
		}
	}
	bestMerit := 0
	for i := range r.sentences {
		strength, word := s.strength(i)
		if strength == 0 {
			continue
		}
		best.Strength = max(best.Strength, strength)
		if merit := s.merit(i, strength); merit > bestMerit {
			bestMerit, best.Sentence, best.At = merit, r.sentences[i].text, r.sentences[i].offset(word)
		}
	}
	return best
}

// merit ranks sentences as notes: a clear one first, then one with figures, and the body before the title.
func (s *scale) merit(i, strength int) int {
	merit := strength
	if strength >= Clear {
		merit += 10
	}
	if strings.ContainsAny(s.sentences[i].text, "0123456789") {
		merit += 2
	}
	if i > 0 && len(s.sentences[i].words()) > 3 {
		merit += 2
	}
	return merit
}

// strength grades sentence i, and says which of its words decided.
func (s *scale) strength(i int) (strength, word int) {
	here := s.in[i]
	if here.all == 0 && i != s.passing && (i > 2 || s.from.all == 0) {
		return 0, 0
	}
	near := here.with(s.from).with(s.in[0]).with(s.in[max(i-1, 0)])
	word, clear := s.states(i, near)
	if clear && s.allowed(i) {
		return min(9, Clear+count(here.exact)+count(near.exact)/2+min(1, count(near.names))), word
	}
	if shared := count(near.exact); clear || shared >= 2 && here.exact != 0 || s.anchored(i) && near.all&s.topics() != 0 && count(near.all) >= 2 {
		return min(Clear-1, max(1, shared)), word
	}
	return 0, 0
}

func count(slots uint64) int { return bits.OnesCount64(slots) }

func (s *scale) anchored(i int) bool {
	return slices.ContainsFunc(s.sentences[i].hits, func(h hit) bool {
		return h.rule == s.index && h.exception == 0 && h.exact && s.terms[h.term].anchor
	})
}

// states reports whether sentence i says what the rule waits for.
func (s *scale) states(i int, near found) (word int, ok bool) {
	topics, denied := s.topics(), false
	for _, h := range s.sentences[i].hits {
		if h.rule != s.index || h.exception > 0 || !s.terms[h.term].anchor {
			continue
		}
		t, context := s.terms[h.term], near
		if t.event() && !s.sentences[i].asserts(h.word, t, s.awaits) {
			denied = true
			continue
		}
		if t.event() && h.exact {
			context = near.with(s.in[max(i-2, 0)]).with(s.in[min(i+1, len(s.in)-1)])
		}
		others := topics &^ t.slot
		alone := others == 0 && (t.sense == nil || t.sense.name != "ask" || len(s.terms) == 1 || count(near.all) > 1)
		// Without an event, two loose synonyms are too little.
		if (alone || context.all&others != 0) && (t.event() || h.exact || alone || near.exact != 0) {
			return h.word, true
		}
	}
	switch {
	case denied:
		return 0, false
	case s.amount != nil && slices.ContainsFunc(sums(s.sentences[i].words()), s.amount.passes):
		return 0, topics == 0 && len(s.terms) == 0 || near.all&topics != 0
	case s.from.all != 0 && topics&^s.from.all == 0 && !slices.ContainsFunc(s.terms, term.event):
		return 0, s.sentences[i].text != "" || len(s.sentences) == 1
	}
	const wordsWithoutEvent = 3
	return 0, !s.awaits && count(s.in[i].exact) >= wordsWithoutEvent
}

// allowed applies what can rule a sentence out: the sum, the names, the exceptions and its tone.
func (s *scale) allowed(i int) bool {
	if s.amount != nil {
		own := sums(s.sentences[i].words())
		if s.passing < 0 || len(own) > 0 && !slices.ContainsFunc(own, s.amount.passes) {
			return false
		}
	}
	return s.named(i) && !s.excepted(i) && !s.sentences[i].addressesAssistant() && !s.sentences[i].advertises(s.terms)
}

func (s *scale) named(i int) bool {
	var needed uint64
	for _, t := range s.terms {
		if t.needed {
			needed |= t.slot
		}
	}
	if needed == 0 {
		return true
	}
	// "If Anna writes" is not met by someone else who mentions her.
	if s.fromSender && s.topics() == needed || s.asksOfSender(needed) {
		return s.from.names&needed != 0
	}
	return s.anywhere.names&needed != 0 || count(s.in[i].with(s.in[0]).all) >= 3
}

func (s *scale) asksOfSender(needed uint64) bool {
	return s.topics() == needed && slices.ContainsFunc(s.terms, func(t term) bool { return t.event() && t.sense.name == "ask" })
}

func (s *scale) excepted(i int) bool {
	for n, terms := range s.exceptions {
		present := map[int]bool{}
		for _, hits := range [][]hit{s.sender, s.sentences[0].hits, s.sentences[i].hits} {
			for _, h := range hits {
				if h.rule == s.index && h.exception == n+1 {
					present[h.term] = true
				}
			}
		}
		if len(present) == len(terms) {
			return true
		}
	}
	return false
}
