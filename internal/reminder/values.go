package reminder

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/checkins/checkins/internal/lexis"
)

// sort is what kind of value a fact is. Only a value of the same sort supersedes another.
type sort string

const (
	clock   sort = "clock"
	date    sort = "date"
	weekday sort = "weekday"
	place   sort = "place" // a gate, seat or room
	code    sort = "code"  // a flight, booking or tracking number
	number  sort = "number"
)

// value is one fact in a sentence, in one spelling.
type value struct {
	sort sort
	text string
	// from and to are the words that it spans.
	from, to int
	// implies are other spellings that a later reminder may use.
	implies []string
	old     bool
}

func (v value) key() string { return string(v.sort) + " " + v.text }

// has reports whether a value's key is of this sort.
func (s sort) has(key string) bool { return strings.HasPrefix(key, string(s)+" ") }

// phrase is one sentence, with when it arrived.
type phrase struct {
	text  string
	words []lexis.Word
	at    time.Time
}

func (p phrase) word(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	return p.words[i].Text
}

// gap returns what stands between word i and the next.
func (p phrase) gap(i int) string {
	if i < 0 || i+1 >= len(p.words) {
		return "\n"
	}
	return p.text[min(p.words[i].End, p.words[i+1].Start):p.words[i+1].Start]
}

func (p phrase) values() (values []value) {
	readers := []func(int) (value, bool){p.clock, p.date, p.day, p.place, p.code, p.number}
	for i := 0; i < len(p.words); i++ {
		for _, read := range readers {
			if v, ok := read(i); ok {
				v.from, v.to = i, max(v.to, i+1)
				values, i = append(values, v), v.to-1
				break
			}
		}
	}
	return values
}

func (p phrase) clock(i int) (value, bool) {
	if p.word(i) == "noon" || p.word(i) == "midday" {
		return value{sort: clock, text: "12:00"}, true
	}
	if !p.words[i].IsNumber() {
		return value{}, false
	}
	half, to := "", i+1
	if next := p.word(i + 1); next == "am" || next == "pm" {
		half, to = next[:1], i+2
	} else if (next == "a" || next == "p") && p.word(i+2) == "m" {
		half, to = next, i+3
	}
	fields := append(strings.FieldsFunc(p.word(i), func(r rune) bool { return r == ':' || r == '.' }), "0")
	hour, badHour := strconv.Atoi(fields[0])
	minute, badMinute := strconv.Atoi(fields[1])
	if badHour != nil || badMinute != nil || half == "" && !strings.Contains(p.word(i), ":") {
		return value{}, false
	}
	v := value{sort: clock, to: to}
	switch half {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	v.text = fmt.Sprintf("%d:%02d", hour, minute)
	return v, true
}

var ordinals = lexis.NewSet("st nd rd th of")

// date reads "3 March", "3rd of March", "March 3" and "2027-03-03".
func (p phrase) date(i int) (value, bool) {
	month, named := lexis.Month(p.word(i))
	day, err := strconv.Atoi(p.word(i + 1))
	to := i + 2
	switch {
	case named:
		if ordinals.Has(p.word(to)) {
			to++
		}
	case len(p.word(i)) == 4 && p.gap(i) == "-" && p.gap(i+1) == "-" && p.words[i].IsNumber() && err == nil && day <= 12:
		month, named, to = time.Month(day), true, i+3
		day, err = strconv.Atoi(p.word(i + 2))
	case p.words[i].IsNumber():
		for to = i + 1; to < i+3 && ordinals.Has(p.word(to)); {
			to++
		}
		day, err = strconv.Atoi(p.word(i))
		month, named = lexis.Month(p.word(to))
		to++
	}
	if !named || err != nil || day > 31 {
		return value{}, false
	}
	v := value{sort: date, text: dateText(month, day), to: to}
	if !p.at.IsZero() {
		when := time.Date(p.at.Year(), month, day, 0, 0, 0, 0, time.UTC)
		if when.Before(p.at.AddDate(0, -6, 0)) {
			when = when.AddDate(1, 0, 0)
		}
		v.implies = []string{value{sort: weekday, text: when.Weekday().String()}.key()}
	}
	return v, true
}

func dateText(month time.Month, day int) string { return fmt.Sprint(int(month), "-", day) }

// day reads a weekday, and "today" or "tomorrow" as the weekday that it was.
func (p phrase) day(i int) (value, bool) {
	if day, ok := lexis.Weekday(p.word(i)); ok && (p.words[i].Capital || len(p.word(i)) > 3) {
		return value{sort: weekday, text: day.String()}, true
	}
	ahead := slices.Index([]string{"today", "tomorrow", "tonight"}, p.word(i))
	if ahead < 0 {
		return value{}, false
	}
	when := p.at.AddDate(0, 0, ahead%2)
	implied := value{sort: date, text: dateText(when.Month(), when.Day())}
	return value{sort: weekday, text: when.Weekday().String(), implies: []string{implied.key()}}, true
}

var places = lexis.NewSet("gate seat terminal platform track room hall desk bay locker coach pier")

func (p phrase) place(i int) (value, bool) {
	if !places.Has(p.word(i)) || i+1 == len(p.words) {
		return value{}, false
	}
	v, ok := p.code(i + 1)
	if !ok {
		next := p.words[i+1]
		v, ok = value{text: next.Text, to: i + 2}, next.IsNumber() && !strings.Contains(next.Text, ":") || next.Capital && len(next.Text) == 1
	}
	bare := []string{value{sort: code, text: v.text}.key(), value{sort: number, text: v.text}.key()}
	return value{sort: place, text: p.word(i) + " " + v.text, to: v.to, implies: bare}, ok
}

var notCodes = lexis.NewSet("usd eur gbp chf on at to by is of in")

// code reads letters and digits that belong together, as in "NW 402", "B12" and "2026-014".
func (p phrase) code(i int) (value, bool) {
	w := p.words[i]
	raw := p.text[w.Start:w.End]
	prefix := w.Capital && len(raw) <= 3 && raw == strings.ToUpper(raw) && len(raw) > 1 && !notCodes.Has(w.Text)
	v := value{sort: code, text: w.Text, to: i + 1}
	digits := w.IsNumber()
	for ; v.to < len(p.words) && isAlphanumeric(v.text) && isAlphanumeric(p.word(v.to)); v.to++ {
		gap, next := p.gap(v.to-1), p.words[v.to]
		if gap != "" && (!next.IsNumber() || gap != "-" && gap != "/" && (gap != " " || !prefix || v.to > i+1)) || v.to-i > 32 {
			break
		}
		v.text, digits = v.text+strings.Trim(gap, " ")+next.Text, digits || next.IsNumber()
	}
	if prefix && v.to == i+2 {
		v.text = w.Text + p.word(i+1)
		v.implies = []string{value{sort: code, text: p.word(i + 1)}.key(), value{sort: number, text: p.word(i + 1)}.key()}
	}
	const shortestBareCode = 5
	return v, digits && (v.to > i+1 || len(w.Text) >= shortestBareCode && isAlphanumeric(w.Text))
}

func isAlphanumeric(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return (r < '-' || r > '9' || r == '.') && (r < 'a' || r > 'z') })
}

func (p phrase) number(i int) (value, bool) {
	text, ok := lexis.Number(p.words[i])
	if before := strings.TrimRight(p.text[:p.words[i].Start], "$€£"); strings.HasSuffix(before, " -") || strings.HasSuffix(before, "−") {
		text = "-" + text
	}
	return value{sort: number, text: text}, ok
}

var (
	superseding = lexis.NewSet("instead rather was were originally original previously previous formerly former old not")
	// These may stand between such a word and its values: "was scheduled to leave on Monday at 11:40".
	bridging = lexis.NewSet(`of than at on the for to scheduled planned due set booked depart departing departure leave leaving
		start starting arrive arriving arrival time date $ € £`)
	replacing = lexis.NewSet("to now until → ➔")
)

// markOld marks the values that the sentence presents as no longer true.
func (p phrase) markOld(values []value, changes bool) {
	for n := range values {
		v := &values[n]
		i := v.from - 1
		for v.from-i < 8 && bridging.Has(p.word(i)) {
			i--
		}
		follows := n > 0 && values[n-1].old && values[n-1].to == i+1 && values[n-1].sort != v.sort && p.word(v.from-1) != "to"
		v.old = superseding.Has(p.word(i)) || follows || changes && p.replaced(values[n:min(n+6, len(values))])
	}
}

// replaced reports whether a later value takes the first one's place, as in "moved from 11:40 to 14:05".
func (p phrase) replaced(values []value) bool {
	v := values[0]
	for i := max(0, v.from-6); i < v.from; i++ {
		if word := p.word(i); word == "now" || word == "new" {
			return false
		}
	}
	for _, later := range values[1:] {
		if later.sort == v.sort && v.sort != number {
			return slices.ContainsFunc(p.words[v.to:later.from], func(w lexis.Word) bool { return replacing.Has(w.Text) })
		}
	}
	return false
}
