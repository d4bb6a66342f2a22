// Package gate decides, by words alone, what may be written to a person's memory.
// A model only proposes. When in doubt a gate refuses, since a kept repeat costs
// less than a lost fact. Its word lists are English, apart from those in languages.go.
package gate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/checkins/checkins/internal/lexis"
)

// filler can come and go without changing a fact.
var filler = lexis.NewSet(`user users person owner now currently still really actually longer anymore
	called named name both well quite`)

// sense gives one stem for the everyday verbs that people swap freely.
func sense(stem string) string {
	switch stem {
	case "love", "enjoy", "prefer", "fond", "dislik", "hate":
		return "like"
	case "resid", "base", "wohn", "wohnt", "vivo", "vive":
		return "live"
	case "employ", "job", "arbeit", "arbeitet", "trabajo", "trabaja":
		return "work"
	case "kid", "children":
		return "child"
	case "color":
		return "colour"
	case "cuisin":
		return "food"
	case "favorit":
		return "favourit"
	}
	return stem
}

func termOf(w lexis.Word) (string, bool) {
	if number, ok := lexis.Number(w); ok {
		return number, true
	}
	if number, ok := foreignNumbers()[w.Text]; ok {
		return number, true
	}
	if !lexis.Meaningful(w.Text) || filler.Has(w.Text) || framing.Has(w.Text) || wholeDenials.Has(w.Text) {
		return "", false
	}
	return sense(stem(w.Text)), true
}

// stem takes off only an inflection, since a stemmer gives "university" and "universe" one stem.
func stem(word string) string {
	base, short := word, lexis.Stem(word)
	for _, ending := range []string{"ies", "ings", "ing", "es", "ed", "s", "e", "y"} {
		if cut, ok := strings.CutSuffix(word, ending); ok {
			base = cut
			break
		}
	}
	if len(base) > len(short)+1 {
		return base
	}
	return short
}

// Topics returns the distinct stems that text is about, in order, negated or not.
func Topics(text string) []string { return Vocabulary{}.Topics(text) }

// Vocabulary keeps the stem of each word that it has met, since many texts share few words.
type Vocabulary map[string]string

// Topics is [Topics] for one of many texts.
func (v Vocabulary) Topics(text string) []string {
	var topics []string
	for w := range lexis.Words(text) {
		term, met := v[w.Text]
		if !met {
			term, _ = termOf(w)
			v[w.Text] = term
		}
		if term != "" && !slices.Contains(topics, term) {
			topics = append(topics, term)
		}
	}
	return topics
}

// moods say when or whether a thing holds. Stems lose them.
var moods = lexis.NewSet(`was were had did will would should could may might must can if or
	worked lived liked loved owned used studied played wanted preferred enjoyed hated smoked`)

// marks returns what stems lose and a rewording must keep letter for letter: tense,
// and tokens such as "C++", "-5", "1.10" and "US".
func marks(text string) []string {
	var list []string
	negated := false
	for i, token := range strings.Fields(text) {
		token = strings.TrimRight(strings.TrimLeft(token, `("'“‘*`), `.,;:!)"'”’*`)
		lower := strings.ToLower(token)
		capitals := i > 0 && token != lower && token != "I" && token == strings.ToUpper(token) && text != strings.ToUpper(text)
		// After a negation, "or" only lists.
		if negated = negated || lexis.IsNegation(lexis.Plain(lower)); negated && lower == "or" {
			continue
		}
		if moods.Has(lower) || isExact(token) || capitals && (len(token) == 1 || !lexis.Meaningful(lower)) {
			list = append(list, lower)
		} else if number, ok := numberWord(lower); ok {
			list = append(list, number)
		}
	}
	return list
}

func numberWord(token string) (string, bool) {
	if token == "" || !unicode.IsLower(rune(token[0])) {
		return "", false
	}
	if number, ok := foreignNumbers()[token]; ok {
		return number, true
	}
	return lexis.Number(lexis.Word{Text: token})
}

// numbersIn returns the numbers of text in digits.
func numbersIn(text string) []string {
	list := lexis.Facts(text).Numbers
	for _, word := range words(text) {
		if number, ok := foreignNumbers()[word]; ok {
			list = append(list, number)
		}
	}
	return list
}

func isExact(token string) bool {
	return strings.ContainsAny(token, "0123456789+#%<>=@/_\\~?≠≤≥") || len(token) > 1 && strings.HasSuffix(token, "-")
}

// names are the words that must stay whole.
func names(text string) []string {
	return slices.DeleteFunc(lexis.Facts(text).Names, func(name string) bool {
		stem := lexis.Stem(name)
		return filler.Has(name) || strings.HasSuffix(name, "days") || framing.Has(name) || sense(stem) != stem || stem == "like" || stem == "live" || stem == "work"
	})
}

// properNames leaves out a first word, whose capital says little.
func properNames(text string) []string {
	all, list := names(text), words(text)
	if len(all) > 0 && all[0] == list[0] {
		return all[1:]
	}
	return all
}

func words(text string) []string { return strings.Fields(lexis.Plain(text)) }

// Fold returns text without the differences of case, spacing and a final stop.
func Fold(text string) string {
	folded := strings.Join(strings.FieldsFunc(strings.ToLower(text), unicode.IsSpace), " ")
	return strings.TrimRight(folded, ".! ")
}

// missing returns the items of want that have lacks.
func missing(want, have []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(item string) bool { return slices.Contains(have, item) })
}

func within(part, whole []string) bool { return len(missing(part, whole)) == 0 }

func shared(a, b []string) []string { return missing(a, missing(a, b)) }

func distinct(items []string) []string {
	var list []string
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
