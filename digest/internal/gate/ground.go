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
// each clause, and all numbers, names and dates, with no negation or order of words turned round.
// replaced is the memory that text takes the place of, whose words it may carry over.
func Grounded(text, quote, message, replaced string) bool {
	source := message + "\n" + replaced
	spoken := Topics(Widened(source))
	invented := func(clause string) bool { return 2*len(shared(Topics(clause), spoken)) < len(Topics(clause)) }
	if len(shared(Topics(text), Topics(quote))) == 0 || slices.ContainsFunc(clauses().Split(text, -1), invented) {
		return false
	}
	said, facts := lexis.Facts(source), lexis.Facts(text)
	if !within(facts.Numbers, said.Numbers) || !within(facts.Dates, said.Dates) || !within(properNames(text), words(source)) {
		return false
	}
	sentence := around(message, quote)
	if len(facts.Negated) > 0 && !slices.ContainsFunc(terms(sentence+".\n"+replaced), isNegated) {
		return false
	}
	return !flips(terms(rejected().ReplaceAllString(text, "")), terms(sentence)) && !miscounts(text, message) &&
		!reverses(text, sentence) && !misattributes(text, sentence) && !supposing().MatchString(lexis.Plain(sentence))
}

// rejected is the losing side of a preference, which the person may have put as "not npm".
var rejected = lexis.Pattern(`(?i) (over|rather than|instead of) [^,.;]*`)

// misattributes reports whether text gives the person what sentence says of somebody else.
func misattributes(text, sentence string) bool {
	topics, said := Topics(text), slices.Collect(lexis.Words(sentence))
	other := false
	for i, w := range said {
		term, meaningful := termOf(w)
		somebody := isPerson(term) || w.Text == "he" || w.Text == "she" || meaningful && w.Capital
		switch {
		case meaningful && slices.Contains(topics, term):
			return other && !somebody
		case w.Text == "i" || w.Text == "im" || w.Text == "my" || w.Text == "we":
			other = false
		case somebody:
			other = i+1 < len(said) && strings.HasSuffix(said[i+1].Text, "s") && said[i+1].Start == w.End+1
		}
	}
	return false
}

var comparing = lexis.NewSet("to than")

// reverses reports whether two words have changed sides around a third, as in "tea to coffee".
func reverses(text, sentence string) bool {
	sequence := func(text string) (list []string) {
		for w := range lexis.Words(text) {
			if term, ok := termOf(w); ok {
				list = append(list, term)
			} else if comparing.Has(w.Text) {
				list = append(list, w.Text)
			}
		}
		return list
	}
	ours, theirs := sequence(text), " "+strings.Join(sequence(sentence), " ")+" "
	for i := 2; i < len(ours); i++ {
		a, between, b := " "+ours[i-2]+" ", ours[i-1], " "+ours[i]+" "
		if strings.Contains(theirs, b+between+a) && !strings.Contains(theirs, a+between+b) {
			return true
		}
	}
	return false
}

var supposing = lexis.Pattern(`^(\w+ )?(what if|if i (were|was|had|lived|worked)|imagine|suppose|pretend|lets (say|pretend|imagine)|hypothetically|i wish)\b`)

func isNegated(term string) bool { return strings.HasPrefix(term, not) }

// flips reports whether a term of ours is in theirs only with the other sign.
func flips(ours, theirs []string) bool {
	return slices.ContainsFunc(ours, func(term string) bool {
		return !slices.Contains(theirs, term) && slices.Contains(theirs, opposite(term))
	})
}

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
	if end := strings.IndexAny(after, stops); end >= 0 {
		after = after[:end]
	}
	return before[strings.LastIndexAny(before, stops)+1:] + quote + after
}
