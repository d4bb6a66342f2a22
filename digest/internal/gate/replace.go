package gate

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/lexis"
)

var (
	changeOfState = lexis.Pattern(`\b(now|nowadays|no longer|any ?more|moved|relocated|actually|instead|switched|changed|new|quit|stopped|
		these days|used to|left|sold|gave up|not|correction)\b`)
	moving  = lexis.Pattern(`\b(moved|relocated)\b`)
	clauses = lexis.Pattern(`(?i)[.;!?]\s+|\n|,? (and|but) `)
)

// Replaces reports whether the person's words at quote put text in the place of old. Each
// part of old must be carried over, spoken of, or swapped for one of its own sort.
func Replaces(old, text, quote, message string) bool {
	sentence := around(message, quote)
	changed := changeOfState().MatchString(lexis.Plain(sentence))
	text = Widened(text)
	if len(shared(Topics(old), Topics(text))) == 0 {
		return denies(sentence, old)
	}
	if flips(terms(old), terms(text)) && len(shared(shared(Topics(old), Topics(text)), Topics(sentence))) == 0 {
		return false
	}
	for _, clause := range clauses().Split(old, -1) {
		if !within(terms(clause), terms(text)) && !denies(sentence, clause) && !supersedes(clause, text, sentence, changed) {
			return false
		}
	}
	return true
}

func supersedes(clause, text, sentence string, changed bool) bool {
	if len(shared(Topics(clause), Topics(text))) == 0 {
		return false
	}
	was, is := sorted(clause), sorted(text)
	for sort := range was {
		lost, gained := missing(was[sort], Topics(text)), missing(is[sort], Topics(clause))
		if changed {
			lost = missing(lost, Topics(sentence))
		}
		// Liking one more thing does not end a liking, so plain words go only when a change is spoken of.
		if len(lost) > len(gained) || sort == plainWords && len(lost) > 0 && (!changed || slices.ContainsFunc(lost, isPerson)) {
			return false
		}
	}
	return true
}

var people = lexis.NewSet("mother father mum mom dad sister brother wife husband son daughter partner friend boss child")

func isPerson(topic string) bool { return people.Has(topic) }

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
	by[numbers] = facts.Numbers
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
