package gate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/lexis"
)

// Quoted returns the person's own words that quote points at in message. A quote has at least
// 3 words or 12 characters, and from 4 words up, four fifths of them in order will do.
func Quoted(message, quote string) (string, bool) {
	want := words(quote)
	if len(want) == 0 || len(want) < 3 && utf8.RuneCountInString(strings.TrimSpace(quote)) < 12 {
		return "", false
	}
	need := len(want)
	if need >= 4 {
		need = (4*need + 4) / 5
	}
	have := slices.Collect(lexis.Words(message))
	best, found := need-1, ""
	for start := range have {
		window := have[start:min(len(have), start+2*len(want)-need)]
		if matched, last := align(want, window, len(want)-need); matched > best {
			best, found = matched, message[window[0].Start:window[last].End]
		}
	}
	return found, found != ""
}

// align counts the words of want that window has in order, from its first word on.
func align(want []string, window []lexis.Word, slack int) (matched, last int) {
	for i, w := range window {
		at := slices.Index(want[:min(len(want), slack+1)], w.Text)
		if at >= 0 {
			matched, last, want = matched+1, i, want[at+1:]
		} else if i == 0 {
			break
		}
	}
	return matched, last
}

// Narrowed returns the clauses of quote that bear on text, so that what else was
// said in the same breath is neither kept with it nor held against it.
func Narrowed(quote, text string) string {
	type span struct{ start, end int }
	var spans []span
	start := 0
	for _, gap := range append(clauses().FindAllStringIndex(quote, -1), []int{len(quote), len(quote)}) {
		spans, start = append(spans, span{start, gap[0]}), gap[1]
	}
	wanted, kept := Topics(text), span{len(quote), 0}
	gives := func(s span) int { return len(shared(wanted, Topics(quote[s.start:s.end]))) }
	for {
		best := slices.MaxFunc(spans, func(a, b span) int { return gives(a) - gives(b) })
		if gives(best) == 0 {
			return quote[min(kept.start, kept.end):kept.end]
		}
		kept = span{min(kept.start, best.start), max(kept.end, best.end)}
		wanted = missing(wanted, Topics(quote[best.start:best.end]))
	}
}

// Grounded reports whether text is what the person said in message, at quote: half of the words of
// each clause, and all numbers, names and dates, with no word swapped and no negation or role turned round.
// replaced is the memory that text takes the place of, whose words it may carry over.
func Grounded(text, quote, message, replaced string) bool {
	source := message + "\n" + replaced
	spoken := Topics(Widened(source + "\n" + bare(source)))
	invented := func(clause string) bool {
		topics := Topics(bare(clause))
		unsaid := slices.DeleteFunc(slices.Clone(topics), func(topic string) bool { return hasForm(spoken, topic) })
		return 2*len(unsaid) > len(topics) || slices.ContainsFunc(unsaid, isPerson)
	}
	if len(shared(Topics(text), Topics(quote))) == 0 || slices.ContainsFunc(statements().Split(text, -1), invented) {
		return false
	}
	said, facts := lexis.Facts(source), lexis.Facts(text)
	if !within(numbersIn(text), numbersIn(source)) || !within(facts.Dates, said.Dates) || !within(properNames(text), words(source)) {
		return false
	}
	sentence := around(message, quote)
	if len(facts.Negated) > 0 && !slices.ContainsFunc(terms(sentence+".\n"+replaced), isNegated) {
		return false
	}
	return !flips(terms(rejected().ReplaceAllString(text, "")), terms(sentence)) && !miscounts(text, message) &&
		!substitutes(text, quote, spoken) && !reverses(text, sentence) && !takesTheLoser(text, sentence) &&
		!misattributes(text, sentence) && !misnames(text, sentence) && !supposing().MatchString(lexis.Plain(sentence)) &&
		!reported().MatchString(sentence)
}

// rejected is the losing side of a preference, which the person may have put as "not npm".
var rejected = lexis.Pattern(`(?i) (over|rather than|instead of) [^,.;]*`)

// looseVerbs are those with which a memory may put what the person said in other words.
var looseVerbs = lexis.NewSet("like own use drink eat play keep take want year old marri")

// substitutes reports whether text has a word that nobody said in the place of one that the
// person did say, as "Works as a surgeon" has for "I work as a nurse".
func substitutes(text, sentence string, spoken []string) bool {
	ours, theirs := Topics(bare(text)), Topics(bare(sentence))
	for i, topic := range ours {
		if hasForm(spoken, topic) || looseVerbs.Has(topic) {
			continue
		}
		for _, side := range []int{-1, 1} {
			if i+side < 0 || i+side >= len(ours) {
				continue
			}
			beside := slices.IndexFunc(theirs, func(said string) bool { return inflects(said, ours[i+side]) })
			if at := beside - side; beside >= 0 && at >= 0 && at < len(theirs) && !hasForm(ours, theirs[at]) && !looseVerbs.Has(theirs[at]) {
				return true
			}
		}
	}
	return false
}

func hasForm(topics []string, topic string) bool {
	return slices.ContainsFunc(topics, func(other string) bool { return inflects(other, topic) })
}

// statements parts a text into what must each have been said.
var statements = lexis.Pattern(`(?i)[.;!?]\s+|\n|,? (and|but|who|which) `)

// reported matches words that the person only passes on.
var reported = lexis.Pattern(`(?i)(\w\w (said|says|wrote|writes)|\b(translate|proofread|rewrite|rephrase)\b[^"“:]{0,30}),? ?["“:]`)

var supposing = lexis.Pattern(`^(\w+ )?(what if|if i (were|was|had|lived|worked)|imagine|suppose|pretend|lets (say|pretend|imagine)|hypothetically|i wish)\b|
	^(do|did|am|should) i `)

// miscounts reports whether text gives a thing another number than message does.
func miscounts(text, message string) bool {
	said := counted(message)
	return slices.ContainsFunc(missing(counted(text), said), func(pair string) bool {
		_, thing, _ := strings.Cut(pair, " ")
		return slices.ContainsFunc(said, func(other string) bool { return strings.HasSuffix(other, " "+thing) })
	})
}

// around widens quote to whole sentences of message, so that it cannot leave out a "not".
func around(message, quote string) string {
	const stops = ".!?\n"
	before, after, _ := strings.Cut(message, quote)
	before, after = strings.ReplaceAll(before, "。", "."), strings.ReplaceAll(after, "。", ".")
	if end := strings.IndexAny(after, stops); end >= 0 {
		after = after[:end]
	}
	return before[strings.LastIndexAny(before, stops)+1:] + quote + after
}
