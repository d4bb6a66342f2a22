package reminder

import (
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/internal/lexis"
)

// line is a sentence with what was found in it.
type line struct {
	phrase
	values []value
	// stems are those outside the values that a mere rewording would not bring.
	stems []string
	// owned are those that name a thing of the reader's, which even a courtesy may bring news of.
	owned []string
	kinds []string
	// wording is its values and all its meaningful words, in order.
	wording []string
	// hasStatus marks a word that a reminder may bring, but that is news without one.
	hasStatus bool
	// courtesy marks thanks, apologies and standing advice.
	courtesy bool
	// cue marks a word such as "reminder"; changes, a change of time or place.
	cue, changes bool
}

var (
	cues = lexis.Pattern(`\b(remind\w*|dont forget|do not forget|as (previously |already )?(mentioned|advised|announced|notified)|
		in case you missed|resending|following up|follow up|nudge|bump\w*|erinnerung|rappel|recordatorio)\b`)
	courtesies = lexis.Pattern(`^(hi|hello|dear|hey)( \w+){0,3}$|^on .* wrote$|^(many )?thanks?( you)?( \w+){0,2}$|\b(thanks?( you)? for|apolog\w+|sorry for|regards|sincerely|cheers|best wishes|
		look forward|we wish|(safe|pleasant|good|great|nice) (trip|flight|journey|day|travels)|see you|contact us|call us|
		any questions|unsubscribe|rights reserved|do not reply|no action|(dont|do not) need to|manage your|please check (in|the (app|status|screens?|boards?))|
		(arrive|be) (at \w+ (\w+ )?)?(early|in good time|on time|at least)|customer (care|service|support))\b`)
	unchanged = lexis.Pattern(`^(nothing( else| more)? has changed|(there (are|have been) )?no (further|other|more) changes?)( \w+){0,3}$`)
	// turns are kinds of change that take several words.
	turns = lexis.Pattern(`\b(back (on|to) (\w+ ){0,2}(original|schedule|normal|time)|(is|now|again|running|depart|leave) on time|
		as originally|after all|called off|(delayed|moved|changed|postponed|rescheduled) again)\b`)
	afterthought = lexis.Pattern(`(, (and|so|but|which|meaning)|;) `)

	// rewording holds the words that a reminder brings without adding anything.
	rewording = lexis.NewSet(`reminder remind reminding reminded friendly gentle quick kind kindly final note notice forget remember
		mentioned advised aware announced notified previously already earlier still now new again fwd fw follow following up nudge bump
		case missed hi hello dear hey thanks thank know let wanted writing update updated information important upcoming
		flight trip journey booking depart departs departing departure leave leaves leaving take takes off start starts begin begins
		scheduled schedule planned set due time instead rather originally original previous old local am pm st nd rd th
		change changed changes moved rescheduled delay delayed revised postponed pushed back expected amount payment total
		team communicated pay waiting await awaiting held collect collection ready remain remains stays confirm confirming told heads recap coming
		soon shortly passenger customer traveller traveler later like make sure mind keep remembering
		itinerary email message courtesy second last plan plans accordingly regarding safe travels regards best latest current currently details
		effective going sent shared received earlier recent recently attention automated automatic reference`)
	statuses  = lexis.NewSet("ready held sent due pay payment collect collection waiting confirm later earlier off again back received")
	supposing = lexis.NewSet("if unless")
	polite    = lexis.NewSet("patience understanding cooperation business custom continued loyalty support help preferences account inbox")
)

// readLines reads a sentence, and apart from it any afterthought, which may be news of its own.
func readLines(sentence string, at time.Time) []line {
	cut := afterthought().FindStringIndex(sentence)
	if cut == nil {
		return []line{readLine(sentence, at)}
	}
	return []line{readLine(sentence[:cut[0]], at), readLine(sentence[cut[1]:], at)}
}

func readLine(text string, at time.Time) line {
	plain := lexis.Plain(text)
	if unchanged().MatchString(plain) {
		return line{cue: true}
	}
	l := line{phrase: phrase{text: text, words: slices.Collect(lexis.Words(text)), at: at}, cue: cues().MatchString(plain)}
	l.values, l.kinds = l.phrase.values(), turns().FindAllString(plain, -1)
	l.readWords()
	if strings.HasSuffix(text, "?") {
		for i := range l.wording {
			l.wording[i] += "?"
		}
	}
	l.markOld(l.values, l.changes)
	if l.courtesy = l.onlyPolite() && courtesies().MatchString(plain); l.courtesy {
		l.values = nil
	}
	return l
}

// onlyPolite keeps a sentence that opens with thanks from hiding what follows.
func (l line) onlyPolite() bool {
	const longest = 16
	_, more, _ := strings.Cut(l.text, ",")
	advice := l.word(0) == "please" || l.word(0) == "if"
	figures := strings.ContainsAny(l.text, "$€£") || slices.ContainsFunc(l.values, func(v value) bool { return v.sort != number })
	return len(l.words) <= longest && len(l.kinds) == 0 && !l.changes && !figures &&
		(advice || len(strings.Fields(more)) < 3 && !strings.HasSuffix(l.text, "?"))
}

// readWords finds the stems, names and kinds of change outside the values.
func (l *line) readWords() {
	values, negatedUntil, supposed := l.values, -1, false
	for i, w := range l.words {
		supposed = supposed && !strings.Contains(l.gap(i-1), ",") || supposing.Has(w.Text)
		for len(values) > 0 && values[0].to <= i {
			values = values[1:]
		}
		if len(values) > 0 && values[0].from <= i {
			if values[0].from == i {
				l.wording = append(l.wording, values[0].key())
			}
			continue
		}
		if lexis.IsNegation(w.Text) && l.word(i+1) != "forget" && (len(values) == 0 || values[0].from != i+1) {
			negatedUntil = i + 3
		}
		sign := ""
		if i <= negatedUntil {
			sign = "not "
		}
		if supposed || l.offers(i) {
			sign = "if " + sign
		}
		l.readKind(i, sign, len(values) > 0)
		l.readStem(i, sign)
	}
}

func (l *line) readStem(i int, sign string) {
	word := l.word(i)
	if !lexis.Meaningful(word) || word == "still" {
		return
	}
	stem := sign + lexis.Stem(word)
	l.wording, l.hasStatus = append(l.wording, stem), l.hasStatus || statuses.Has(word)
	if !rewording.Has(word) || strings.HasSuffix(sign, "not ") {
		l.stems = append(l.stems, stem)
		if l.word(i-1) == "your" && !polite.Has(word) {
			l.owned = append(l.owned, stem)
		}
	}
}

// isLabel reports whether the line could name the value on the next.
func (l line) isLabel() bool {
	const longest = 3
	return len(l.values) == 0 && len(l.words) <= longest && !l.courtesy && !l.cue
}

func (l line) isValue() bool { return len(l.values) > 0 && len(l.wording) == len(l.values) }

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
