package gate

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/lexis"
)

var (
	changeOfState = lexis.Pattern(`\b(now|nowadays|no longer|any ?more|moved|relocated|actually|instead|switched|changed|quit|stopped|
		these days|used to|left|sold|gave up|my new \w+ is|correction)\b`)
	addition = lexis.Pattern(`\b(also|too|as well|another|in addition|second)\b`)
	// oneAtATime are the facts of which a new one ends the old one by itself.
	oneAtATime = lexis.NewSet("live work favourit")
	choosing   = lexis.Pattern(`\b(prefer|rather|instead|switched)\b`)
	moving     = lexis.Pattern(`\b(moved|relocated|(um)?gezogen|mude|mudado)\b`)
	clauses    = lexis.Pattern(`(?i)[.;!?]\s+|\n|,? (and|but) `)
)

// Replaces reports whether the person's words at quote put text in the place of old. Each
// part of old must be carried over, spoken of, or swapped for one of its own sort.
func Replaces(old, text, quote, message string) bool {
	sentence := around(message, quote)
	text = Widened(text)
	if len(shared(Topics(old), Topics(text))) == 0 {
		return denies(sentence, old)
	}
	if !within(unsignedAll(flipped(terms(old), terms(text))), Topics(sentence)) || !within(persons(text), persons(old)) {
		return false
	}
	for _, clause := range clauses().Split(old, -1) {
		if !within(terms(clause), terms(text)) && !denies(sentence, clause) && !supersedes(clause, text, sentence) {
			return false
		}
	}
	return true
}

// supersedes reports whether text puts a new value in a clause, in a sentence about the same thing.
func supersedes(clause, text, sentence string) bool {
	kept, plain := shared(Topics(clause), Topics(text)), lexis.Plain(sentence)
	if len(kept) == 0 || len(shared(Topics(clause), Topics(Widened(sentence)))) == 0 || !within(persons(clause), shared(kept, Topics(sentence))) {
		return false
	}
	part := Narrowed(sentence, text)
	adds := addition().MatchString(lexis.Plain(part)) || foreignAddition().MatchString(part)
	changed := changeOfState().MatchString(plain) || foreignChange().MatchString(sentence) || flips(terms(clause), terms(sentence))
	// An allergy, a liking, or something that the person does not do, ends only when they speak of it.
	lasting := hasForm(kept, "allerg") || slices.ContainsFunc(terms(clause), isNegated) ||
		slices.Contains(kept, "like") && !choosing().MatchString(plain)
	was, is := sorted(clause), sorted(text)
	for sort := range was {
		lost, gained := missing(was[sort], Topics(text)), missing(is[sort], Topics(clause))
		if changed {
			lost = missing(lost, Topics(sentence))
		}
		// Speaking one more language does not end the first.
		ends := sort == numbers || sort == dates || changed || slices.Contains(kept, "favourit") ||
			sort == properNouns && slices.ContainsFunc(kept, oneAtATime.Has)
		if len(lost) > len(gained) || len(lost) > 0 && (lasting || !ends || adds && sort != numbers) {
			return false
		}
	}
	return true
}

// The sorts of topic.
const (
	numbers = iota
	dates
	properNouns
	plainWords
	sorts
)

func sorted(text string) (by [sorts][]string) {
	facts := lexis.Facts(text)
	by[numbers] = numbersIn(text)
	for w := range lexis.Words(text) {
		_, weekday := lexis.Weekday(w.Text)
		_, month := lexis.Month(w.Text)
		if term, ok := termOf(w); ok && (weekday || month) && len(facts.Dates) > 0 {
			by[dates] = append(by[dates], term)
		}
	}
	by[properNouns] = Topics(strings.Join(properNames(text), " "))
	by[plainWords] = missing(Topics(text), slices.Concat(by[:]...))
	return by
}

// Restates reports whether text, or a part of it, says fact again in much the same words.
func Restates(text, fact string) bool {
	says := func(part string) bool {
		return Known(fact, part) || Known(fact, moving().ReplaceAllString(strings.ToLower(part), "lives"))
	}
	return says(text) || slices.ContainsFunc(clauses().Split(text, -1), says)
}

// Similar reports whether text has half of fact's words, and all of its numbers and names.
func Similar(fact, text string) bool {
	ours, theirs := sorted(fact), Topics(text)
	topics := Topics(fact)
	return len(topics) > 0 && 2*len(shared(topics, theirs)) >= len(topics) &&
		within(ours[numbers], theirs) && within(ours[properNouns], theirs) &&
		(len(ours[properNouns]) > 0 || 2*len(shared(topics, theirs)) > len(topics))
}

// Widened adds the word under which a memory would have kept what words speak of.
func Widened(words string) string {
	if moving().MatchString(lexis.Plain(words)) {
		return words + ", lives"
	}
	return words
}
