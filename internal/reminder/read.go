package reminder

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/sources"
)

// reading is a gist before it is hashed.
type reading struct {
	facts, old, implied, needs, words []string
	// cue says that the thing calls itself a reminder.
	cue bool
	// changes says that it reports a change of time or place.
	changes bool
	sorts   map[sort]bool
}

// line is a sentence with what was found in it.
type line struct {
	phrase
	values []value
	// stems are those outside the values that a mere rewording would not bring.
	stems, names []string
	kinds        []string
	// courtesy marks thanks, apologies and standing advice; raises, a request or a further matter.
	courtesy, raises bool
}

var (
	cues = lexis.Pattern(`\b(remind\w*|dont forget|do not forget|as (previously |already )?(mentioned|advised|announced|notified)|
		in case you missed|resending|following up|follow up|nudge|bump\w*|erinnerung|rappel|recordatorio)\b`)
	courtesies = lexis.Pattern(`^(hi|hello|dear|hey)( \w+){0,3}$|^on .* wrote$|\b(thanks?|apolog\w+|sorry for|regards|sincerely|cheers|best wishes|
		look forward|we wish|(safe|pleasant|good|great|nice) (trip|flight|journey|day|travels)|see you|contact us|call us|
		any questions|unsubscribe|rights reserved|do not reply|no action|(dont|do not) need to|manage your|
		(arrive|be) (at \w+ (\w+ )?)?(early|in good time|on time|at least)|customer (care|service|support))\b`)
	requests = lexis.Pattern(`\b((can|could|would|will) you|(need|want|like) you to|you (must|need to|have to)|please|also|however|
		unfortunately|additionally|in addition|another|but|action required)\b`)
	softRequests = lexis.Pattern(`\bplease (note|remember|be (aware|advised|reminded))\b`)

	// rewording holds the words that a reminder brings without adding anything.
	rewording = lexis.NewSet(`reminder remind reminding reminded friendly gentle quick kind kindly final note notice forget remember
		mentioned advised aware announced notified previously already earlier still now new again fwd fw follow following up nudge bump
		case missed hi hello dear hey thanks thank know let wanted writing update updated information important upcoming
		flight trip journey booking depart departs departing departure leave leaves leaving take takes off start starts begin begins
		scheduled schedule planned set due time instead rather originally original previous old local am pm st nd rd th
		change changed changes moved rescheduled delay delayed revised postponed pushed back expected amount payment total`)
)

// kinds gives the kinds of change by their words. All changes of time or place are one kind,
// since their facts tell them apart.
var kinds = []struct {
	name  string
	words lexis.Set
}{
	{"moved", lexis.NewSet("change changed changes moved rescheduled delay delayed revised postponed retimed instead")},
	{"cancelled", lexis.NewSet("cancelled canceled cancellation annulliert annule cancelado scrapped")},
	{"diverted", lexis.NewSet("diverted rerouted relocated")},
	{"rebooked", lexis.NewSet("rebooked overbooked downgraded upgraded")},
	{"restored", lexis.NewSet("reinstated restored resumed reopened resolved reverted")},
	{"further", lexis.NewSet("further indefinitely another")},
	{"closed", lexis.NewSet("closed suspended blocked disconnected terminated expired")},
	{"shipped", lexis.NewSet("shipped dispatched")},
	{"delivered", lexis.NewSet("delivered arrived landed")},
	{"boarding", lexis.NewSet("boarding")},
	{"lost", lexis.NewSet("lost damaged stolen missing returned")},
	{"failed", lexis.NewSet("failed declined rejected refused denied bounced")},
	{"approved", lexis.NewSet("approved accepted granted")},
	{"refunded", lexis.NewSet("refund refunded")},
	{"overdue", lexis.NewSet("overdue")},
}

func read(t sources.Thing, note string) reading {
	r := reading{sorts: map[sort]bool{}}
	lines := []line{r.readLine(t.Title, t)}
	lines[0].names = nil // a title's capitals mean little
	for sentence := range lexis.Sentences(t.Text) {
		lines = append(lines, r.readLine(sentence, t))
	}
	r.collectFacts(lines)
	sender := lexis.Stems(t.From)
	r.words = append(r.words, sender...)
	// Free rewording is safe only where a code or clock time pins down the event.
	pinned := (r.sorts[code] || r.sorts[clock]) && (r.cue || r.changes)
	noted := lexis.Stems(note)
	for i, l := range lines {
		r.needs = append(r.needs, l.kinds...)
		restating := len(l.values) > 0 || i == 0 || r.cue && !l.isNoted(noted)
		switch {
		case l.courtesy && !l.isNoted(noted):
		case pinned && restating && !l.raises && (r.changes || len(l.values) == 0 || i == 0):
			r.needs = append(r.needs, l.names...)
		default:
			r.needs = append(r.needs, l.stems...)
		}
	}
	r.needs = distinct(r.needs)
	r.words = slices.Concat(r.needs, r.words)
	return r
}

// isNoted reports whether the judge's note is about this sentence.
func (l line) isNoted(note []string) bool {
	shared := 0
	for _, stem := range distinct(l.stems) {
		if slices.Contains(note, stem) {
			shared++
		}
	}
	return shared >= 2
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func (r *reading) readLine(text string, t sources.Thing) line {
	l := line{phrase: phrase{text: text, words: slices.Collect(lexis.Words(text)), at: t.At}}
	plain := lexis.Plain(text)
	l.values = l.phrase.values()
	changes := l.readWords()
	l.markOld(l.values, changes)
	r.cue, r.changes = r.cue || cues().MatchString(plain), r.changes || changes
	asks := requests().MatchString(softRequests().ReplaceAllString(plain, "")) || strings.HasSuffix(text, "?")
	l.courtesy = len(l.kinds) == 0 && courtesies().MatchString(plain) && (!asks || strings.HasPrefix(plain, "please") || strings.HasPrefix(plain, "if")) &&
		len(l.words) <= longestCourtesy && !changes
	l.raises = asks || slices.ContainsFunc(l.words, func(w lexis.Word) bool { return lexis.IsNegation(w.Text) }) && !cues().MatchString(plain)
	if l.courtesy {
		l.values = slices.DeleteFunc(l.values, func(v value) bool { return v.sort == number && !strings.ContainsAny(text, "$€£") })
	}
	r.words = append(append(r.words, l.kinds...), l.stems...)
	return l
}

// longestCourtesy keeps a sentence that only opens with thanks from hiding what follows.
const longestCourtesy = 14

// readWords finds the stems, names and kinds of change, and reports whether time or place changes.
func (l *line) readWords() (changes bool) {
	values := l.values
	for i, w := range l.words {
		for len(values) > 0 && values[0].to <= i {
			values = values[1:]
		}
		if len(values) > 0 && values[0].from <= i {
			continue
		}
		negated := slices.ContainsFunc(l.words[max(0, i-3):i], func(w lexis.Word) bool { return lexis.IsNegation(w.Text) && !strings.HasSuffix(w.Text, "ont") })
		for _, kind := range kinds {
			switch {
			case !kind.words.Has(w.Text):
			case negated:
				l.kinds = append(l.kinds, "not "+kind.name)
			case kind.name == "moved" && len(l.values) > 0:
				changes = true
			default:
				l.kinds = append(l.kinds, "is "+kind.name)
			}
		}
		changes = changes || (w.Text == "now" || w.Text == "new") && len(l.values) > 0
		if lexis.Meaningful(w.Text) && !rewording.Has(w.Text) {
			stem := lexis.Stem(w.Text)
			if negated {
				stem = "not " + stem
			}
			l.stems = append(l.stems, stem)
			if w.Capital && i > 0 {
				l.names = append(l.names, stem)
			}
		}
	}
	return changes
}

// collectFacts sorts values into current and old. One is old only if another of its sort is current.
func (r *reading) collectFacts(lines []line) {
	var values []value
	marked := map[string]bool{}
	for _, l := range lines {
		values = append(values, l.values...)
		for _, v := range l.values {
			marked[v.key()] = marked[v.key()] || v.old
		}
	}
	for _, v := range values {
		r.sorts[v.sort] = r.sorts[v.sort] || !marked[v.key()]
	}
	for _, v := range values {
		if marked[v.key()] && r.sorts[v.sort] && (r.changes || v.sort == clock) {
			r.old = append(r.old, v.key())
		} else {
			r.facts, r.implied = append(r.facts, v.key()), append(r.implied, v.implies...)
		}
	}
	if r.changes {
		r.implied = append(r.implied, "is moved")
	}
	r.facts, r.old, r.implied = distinct(r.facts), distinct(r.old), distinct(r.implied)
}

// restates is false for a thing that could as well be a second parcel or bill in the same words.
func (r *reading) restates() bool {
	return r.cue && len(r.facts)+len(r.needs) > 0 || r.sorts[code] || r.sorts[clock] || r.changes && r.sorts[date]
}

// reach is how many days news stays the same news. "Thursday" is another day a week on,
// and a bill with no date is another bill a month on.
func (r *reading) reach() int64 {
	switch {
	case r.sorts[date]:
		return 180
	case r.sorts[weekday] || !r.cue:
		return 6
	}
	return 21
}
