package lexis

import (
	"slices"
	"strings"
)

// Wish is an order as the matcher needs it.
type Wish struct {
	Text string
	// Awaits says that the order is worded as an absence, and its match is the awaited thing.
	Awaits bool
}

// term is one meaningful word of an order.
type term struct {
	typed, stem string
	sense       *sense
	// slot is one bit, shared by alternatives ("visa or passport") and by the parts of a name.
	slot uint64
	// anchor marks a word that can be the news itself: an event, or any word of a branch that names none.
	anchor bool
	// weak marks a word that news often leaves out, such as "client" or "time".
	weak bool
	// name marks a name or number; needed, one that picks out which flight or invoice is meant.
	name, needed bool
	negated      bool
}

func (t term) event() bool { return t.sense != nil && t.sense.event }

// rule is one self-contained clause of an order.
type rule struct {
	order  int
	terms  []term
	awaits bool
	// fromSender says that the order waits for someone to write.
	fromSender bool
	amount     *threshold
	// exceptions are alternatives, each a list of terms that must all be present.
	exceptions [][]term
}

var (
	exceptionCue = Pattern(`(?i)(\b(except( for)?|but not|unless|other than|excluding|apart from|aside from|but (ignore|skip))\b|
		[,;.(—–-] ?(but )?(not|ignore|ignoring|skip|never|(don.?t|do not) (care|bother)( me)?)\b)`)
	alternativeCue = Pattern(`(?i),|\b(or|and|nor)\b`)
	clauseCue      = Pattern(`(?i);|\b(or|and)( also)?\s+(if|when|whenever|about)\b`)
	// manner is how and for how long to tell, which no mail repeats.
	manner = Pattern(`(?i)\b(wake me( up)?|even (at|during the|in the middle of the) night|even (during|in) quiet hours|day or night|
		(just|only) once|(the )?(next|first) time|(every|each|any) time|right away|straight away|immediately|asap|as soon as|at once|
		(i|we) (have|need|ought) to|one of|about to|(with)?in \w+ (hours?|days?|weeks?)|for the next \w+ \w+|
		(by|until|till|before|through) (the )?(end of (the )?\w+|noon|midnight|\d[\w:/.-]*( ?[ap]m)?))\b`)

	fillers = NewSet(`someone somebody anyone anybody everything all thing things stuff news happen happens happened matter matters
		goes go going comes come gives give makes make puts lets says say said mention mentions mentioned mentioning related
		concerning involving look looks like out up off back normally usually really actually single more other still yet again
		until till before after next only even know thanks thank hey hi ok okay soon shows show turns sure kind sort am pm st nd rd th`)
	weakWords = NewSet(`client clients customer customers supplier suppliers vendor student students tenant tenants kid kids child
		children people person time times date dates day days place week month different new important urgent big major
		booked ordered upcoming update updates status problem problems issue issues wrong`)
	writing = NewSet(`email emails emailed mail mails mailed e message messages messaged write writes wrote written reply replies replied
		respond responds responded response answer answers answered contact contacts contacted hear heard send sends sent
		touch reaches texts word`)
	// A name after one of these is a detail that the news may leave out.
	beforeDetail = NewSet("to for in at on with")
	// After "or", one of these starts another thing that may happen.
	branchOpeners = NewSet(`is are gets get has have they there it he she someone anyone gives sends says goes comes makes lets
		offers posts shares leaves adds sets schedules announces plans mentions cant wont doesnt isnt`)
)

func rulesOf(order int, wish Wish) []rule {
	text := manner().ReplaceAllString(Subject(wish.Text), " ")
	var exceptions [][]term
	if at := exceptionCue().FindStringIndex(text); at != nil && at[0] > 0 {
		for _, alternative := range alternativeCue().Split(text[at[1]:], -1) {
			if terms := termsOf(alternative); len(terms) > 0 {
				exceptions = append(exceptions, terms)
			}
		}
		text = text[:at[0]]
	}
	var rules []rule
	for _, clause := range clauseCue().Split(text, -1) {
		r := rule{order: order, awaits: wish.Awaits, exceptions: exceptions}
		r.amount, clause = cutThreshold(clause)
		r.terms = termsOf(clause)
		for w := range Words(clause) {
			r.fromSender = r.fromSender || writing.Has(w.Text) || w.Text == "from" || w.Text == "back"
		}
		if len(rules) > 0 && r.topics() == 0 {
			r.inherit(rules[0])
		}
		if len(r.terms) > 0 || r.amount != nil {
			rules = append(rules, r)
		}
	}
	return rules
}

// inherit gives a clause such as "or if it is cancelled" the topics of the first.
func (r *rule) inherit(first rule) {
	for _, t := range first.terms {
		if !t.event() {
			t.slot, t.anchor = t.slot<<len(r.terms)|1<<63, false
			r.terms = append(r.terms, t)
		}
	}
}

// topics returns the slots of the words that say what the news must be about.
func (r *rule) topics() (slots uint64) {
	for _, t := range r.terms {
		if !t.event() && !t.weak {
			slots |= t.slot
		}
	}
	return slots
}

func termsOf(clause string) []term {
	var terms []term
	words := slices.Collect(Words(clause))
	shouted := clause == strings.ToUpper(clause)
	branch, last, negated, joined := 0, -1, false, false
	for i, w := range words {
		if i > 0 && strings.ContainsAny(clause[min(words[i-1].End, w.Start):w.Start], ",/") {
			joined = true
		}
		if w.Text == "or" || w.Text == "and" {
			joined, negated = true, false
			if w.Text == "or" && opensBranch(words[i+1:]) {
				anchor(terms[branch:])
				branch, joined = len(terms), false
			}
		}
		negated = negated || IsNegation(w.Text)
		if _, date := dateWord(words, i); date || !Meaningful(w.Text) || fillers.Has(w.Text) || writing.Has(w.Text) {
			continue
		}
		t := newTerm(words, i, shouted)
		t.typed = typed(clause[w.Start:w.End])
		t.slot, t.negated = 1<<min(len(terms), 62), negated && t.event()
		if len(terms) > 0 {
			previous := terms[len(terms)-1]
			if oneName := t.name && previous.name && last == i-1; oneName || joined && previous.event() == t.event() {
				t.slot, t.needed = previous.slot, t.name && previous.needed
			}
		}
		terms, last, joined = append(terms, t), i, false
	}
	anchor(terms[branch:])
	return terms
}

func newTerm(words []Word, i int, shouted bool) term {
	w := words[i]
	t := term{stem: Stem(w.Text), weak: weakWords.Has(w.Text)}
	if !t.weak {
		t.sense = senses()[t.stem]
	}
	if t.name = w.IsNumber() || w.Capital && !shouted && i > 0 && !t.event(); t.name {
		t.sense, t.needed = nil, i == 0 || !beforeDetail.Has(words[i-1].Text)
	}
	return t
}

func opensBranch(rest []Word) bool {
	if len(rest) == 0 {
		return false
	}
	s := senses()[Stem(rest[0].Text)]
	return branchOpeners.Has(rest[0].Text) || s != nil && s.event
}

func anchor(branch []term) {
	hasEvent := slices.ContainsFunc(branch, term.event)
	hasStrong := slices.ContainsFunc(branch, func(t term) bool { return !t.weak })
	for i, t := range branch {
		branch[i].anchor = t.event() || !hasEvent && (!t.weak || !hasStrong)
	}
}

// typed keeps a word's accents, which a mailbox's search may need, and drops any "'s".
func typed(word string) string {
	if at := strings.IndexFunc(word, isApostrophe); at > 1 {
		word = word[:at]
	}
	return strings.ToLower(word)
}
