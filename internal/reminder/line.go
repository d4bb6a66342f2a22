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
	// courtesy marks thanks, apologies and standing advice; raises, a request or a further matter.
	courtesy, raises bool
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
	requests = lexis.Pattern(`\b((can|could|would|will) you|(need|want|like) you to|you (must|need to|have to)|please|also|however|
		unfortunately|additionally|in addition|another|but|action required)\b`)
	unchanged = lexis.Pattern(`^(nothing( else| more)? has changed|(there (are|have been) )?no (further|other|more) changes?)( \w+){0,3}$`)
	// turns are kinds of change that take several words.
	turns = lexis.Pattern(`\b(back (on|to) (\w+ ){0,2}(original|schedule|normal|time)|(is|now|again|running|depart|leave) on time|
		as originally|after all|called off|(delayed|moved|changed|postponed|rescheduled) again)\b`)
	afterthought = lexis.Pattern(`(, (and|so|but|which|meaning)|;) `)
	softRequests = lexis.Pattern(`\bplease (note|remember|be (aware|advised|reminded))\b`)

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
	supposing  = lexis.NewSet("if unless")
	foreseeing = lexis.NewSet("will would may might could should to")
	polite     = lexis.NewSet("patience understanding cooperation business custom continued loyalty support help preferences account inbox")
)

// wordKind names what several words all say.
type wordKind struct {
	name  string
	words lexis.Set
}

func kindOf(word string, among []wordKind) (string, bool) {
	for _, kind := range among {
		if kind.words.Has(word) {
			return kind.name, true
		}
	}
	return "", false
}

// kinds gives the kinds of change by their words. All changes of time or place are one kind,
// since their facts tell them apart.
var kinds = []wordKind{
	{"moved", lexis.NewSet("change changed changes moved rescheduled delay delayed revised postponed retimed instead")},
	{"cancelled", lexis.NewSet("cancel cancelled canceled cancellation annulliert annule cancelado scrapped")},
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

// readLines reads a sentence, and apart from it any afterthought, which may be news of its own.
func readLines(sentence string, at time.Time) []line {
	cut := afterthought().FindStringIndex(sentence)
	if cut == nil {
		return []line{readLine(sentence, at)}
	}
	more := readLine(sentence[cut[1]:], at)
	more.raises = true
	return []line{readLine(sentence[:cut[0]], at), more}
}

func readLine(text string, at time.Time) line {
	plain := lexis.Plain(text)
	if unchanged().MatchString(plain) {
		return line{cue: true}
	}
	l := line{phrase: phrase{text: text, words: slices.Collect(lexis.Words(text)), at: at}, cue: cues().MatchString(plain)}
	l.values, l.kinds = l.phrase.values(), turns().FindAllString(plain, -1)
	l.readWords()
	l.markOld(l.values, l.changes)
	l.raises = l.raises || requests().MatchString(softRequests().ReplaceAllString(plain, "")) || strings.HasSuffix(text, "?")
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
			continue
		}
		if lexis.IsNegation(w.Text) && l.word(i+1) != "forget" && (len(values) == 0 || values[0].from != i+1) {
			negatedUntil, l.raises = i+3, true
		}
		sign := "is "
		if i <= negatedUntil {
			sign = "not "
		}
		if supposed {
			sign = "if " + sign
		}
		l.readKind(i, sign)
		if lexis.Meaningful(w.Text) && (!rewording.Has(w.Text) || i <= negatedUntil) {
			stem := strings.TrimPrefix(sign, "is ") + lexis.Stem(w.Text)
			l.stems = append(l.stems, stem)
			if l.word(i-1) == "your" && !polite.Has(w.Text) {
				l.owned = append(l.owned, stem)
			}
		}
	}
}

func (l *line) readKind(i int, sign string) {
	word := l.word(i)
	l.changes = l.changes || (word == "now" || word == "new") && len(l.values) > 0
	kind, ok := kindOf(word, kinds)
	switch dated := len(l.values) > 0; {
	case !ok:
	case sign+kind == "is moved" && dated:
		l.changes = true
	// What "will be delivered" is news again when it is, but a closure with its day is as good as made.
	case (kind != "closed" || !dated) && (foreseeing.Has(l.word(i-2)) || foreseeing.Has(l.word(i-3))) && l.isAfterBe(i):
		l.kinds = append(l.kinds, "yet to be "+sign+kind)
	default:
		l.kinds = append(l.kinds, sign+kind)
	}
}

func (l line) isAfterBe(i int) bool {
	return l.word(i-1) == "be" || l.word(i-2) == "be"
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
