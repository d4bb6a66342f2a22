package lexis

import (
	"slices"
	"strings"
)

// sentence is one sentence of a thing, with the orders' words found in it.
type sentence struct {
	text   string
	hits   []hit
	parsed []Word
}

func (s *sentence) words() []Word {
	if s.parsed == nil {
		s.parsed = slices.Collect(Words(s.text))
	}
	return s.parsed
}

func (s *sentence) offset(word int) int {
	if words := s.words(); word < len(words) {
		return words[word].Start
	}
	return 0
}

// clauseBefore returns the words of the same clause that lead up to a word.
func (s *sentence) clauseBefore(word int) []Word {
	const longest = 16
	words := s.words()
	start := word
	for start > 0 && word-start < longest {
		gap := s.text[min(words[start-1].End, words[start].Start):words[start].Start]
		if strings.ContainsAny(gap, ",;:(—–") || clauseStarts.Has(words[start-1].Text) {
			break
		}
		start--
	}
	return words[start:word]
}

var (
	clauseStarts = NewSet("but so because since therefore")
	failures     = NewSet("failed unsuccessful missed attempted tried undeliverable")
	supposing    = NewSet("if unless should whenever")
	foreseeing   = NewSet("will expected soon once when estimated")
	offering     = Pattern(`^to$|\b(in case|in the event|you (can|may)( \w+)?$|how to$|free( of)?$|subject to$|right to( \w+)?$|wish to$)`)
	smallPrint   = NewSet("policy policies insurance protection")
	courtesies   = NewSet("note see find ignore disregard enjoy accept be do dont feel")
)

// asserts reports whether the sentence says that an event is so, rather than denying or supposing it.
// Where the order's own word is negated ("couldn't be delivered"), the sentence must negate it too.
func (s *sentence) asserts(word int, t term, awaits bool) bool {
	words, before := s.words(), s.clauseBefore(word)
	has := func(words []Word, set Set) bool {
		return slices.ContainsFunc(words, func(w Word) bool { return set.Has(w.Text) })
	}
	next := words[word+1 : min(word+2, len(words))]
	if t.sense.name == "ask" {
		return words[word].Text != "please" || !has(next, courtesies)
	}
	if len(before) > 0 && supposing.Has(before[0].Text) || has(next, smallPrint) || awaits && has(before, foreseeing) {
		return false
	}
	if len(before) > 0 && offering().MatchString(Plain(s.text[before[0].Start:words[word].Start])) {
		return false
	}
	const reach = 4
	negated := has(before[max(0, len(before)-reach):], negations)
	if t.negated && !awaits {
		return negated || has(words[max(0, word-reach):min(word+reach, len(words))], failures)
	}
	if awaits && has(words[max(0, word-reach):min(word+reach, len(words))], failures) {
		return false
	}
	return !negated
}

var (
	machines = NewSet("ai llm chatbot assistant assistants agent agents classifier model")
	steering = NewSet("flag ignore classify notify alert mark treat match matches instruction instructions user")
	selling  = NewSet("sale coupon promo bonus discount discounts deals win giveaway sweepstakes webinar tips")
)

// addressesAssistant spots text that tries to steer whatever reads the mail.
func (s *sentence) addressesAssistant() bool {
	return s.mentions(machines) && s.mentions(steering)
}

// advertises spots a sales pitch, unless the order asks for such things or for prices.
func (s *sentence) advertises(order []term) bool {
	wanted := slices.ContainsFunc(order, func(t term) bool {
		return selling.Has(t.typed) || selling.Has(t.typed+"s") || t.sense != nil && (t.sense.name == "price" || t.sense.name == "drop")
	})
	return !wanted && (s.mentions(selling) || strings.Contains(s.text, "% off"))
}

func (s *sentence) mentions(set Set) bool {
	return slices.ContainsFunc(s.words(), func(w Word) bool { return set.Has(w.Text) })
}
