package gate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/lexis"
)

const (
	repeatShare = 0.85
	knownShare  = 0.7
	// LongChars is the length past which a memory may be shortened.
	LongChars = 300
)

// Repeat reports whether kept says all that other says, by the duplicate rule and the gates of a merge.
func Repeat(kept, other string) bool {
	if Fold(kept) == Fold(other) {
		return true
	}
	return lexis.Same(kept, other, repeatShare) && Merge([]string{other, kept}, kept)
}

// Known reports whether text only says again what memory says.
func Known(memory, text string) bool {
	memory, text = bare(memory), bare(text)
	if Fold(memory) == Fold(text) {
		return true
	}
	alike := lexis.Same(memory, text, knownShare) && 10*len(shared(Topics(text), Topics(memory))) >= 7*len(Topics(text)) ||
		len(terms(text)) > 0 && slices.Equal(terms(memory), terms(text))
	return alike && within(marks(text), marks(memory)) && within(marks(memory), marks(text)) &&
		!clash(memory, text) && relationsAgree(memory, text)
}

var padding = lexis.Pattern(`(?i)\b((the )?(user|person|owner)(['’]s)?|now|currently|still|really|actually)\b`)

func bare(text string) string {
	return unspacedSubject().ReplaceAllString(padding().ReplaceAllString(text, ""), "")
}

// Merge reports whether merged says all that the originals say, and nothing more.
func Merge(originals []string, merged string) bool {
	for i, original := range originals {
		if 10*utf8.RuneCountInString(merged) < 6*utf8.RuneCountInString(original) || !keeps(merged, original) {
			return false
		}
		if slices.ContainsFunc(originals[:i], func(other string) bool { return clash(original, other) }) {
			return false
		}
	}
	return !invents(merged, strings.Join(originals, ".\n"))
}

// Shortening reports whether short is a long memory with every meaningful word, in order, and no other.
func Shortening(long, short string) bool {
	length := utf8.RuneCountInString(long)
	return length > LongChars && utf8.RuneCountInString(short) < length &&
		lexis.InOrder(distinct(terms(long)), terms(short)) && keeps(short, long) && !invents(short, long)
}

func keeps(text, original string) bool {
	was, is := lexis.Facts(original), lexis.Facts(text)
	old, now := terms(original), terms(text)
	ordered := lexis.InOrder(distinct(old), now) || within(old, now) && reorders(original, text)
	return len(old) > 0 && ordered && within(names(original), words(text)) && within(marks(original), marks(text)) &&
		within(was.Dates, is.Dates) && len(is.Negated) >= len(distinct(was.Negated)) &&
		within(counted(original), slices.Concat(counted(text), counted(withoutAdjectives(text, unsignedAll(old))))) &&
		relationsAgree(original, text) && stillStates(original, text) && !lengthensName(original, text)
}

// counted pairs each number with the term after it, so that "2 cats" cannot become "2 dogs".
func counted(text string) []string {
	var pairs []string
	number := ""
	for w := range lexis.Words(text) {
		term, ok := termOf(w)
		if ok && number != "" {
			pairs = append(pairs, number+" "+term)
		}
		if number = ""; ok {
			if len(numbersIn(w.Text)) > 0 {
				number = term
			}
		}
	}
	return pairs
}

// withoutAdjectives leaves only the words that the original has, so "2 black cats" still counts cats.
func withoutAdjectives(text string, original []string) string {
	var kept []string
	for w := range lexis.Words(text) {
		if term, ok := termOf(w); !ok || slices.Contains(original, term) {
			kept = append(kept, w.Text)
		}
	}
	return strings.Join(kept, " ")
}

func invents(text, source string) bool {
	return !within(terms(text), terms(source)) || !within(marks(text), marks(source)) ||
		len(lexis.Facts(text).Negated) > len(lexis.Facts(source).Negated)
}

var relating = lexis.NewSet("to from by with for about")

var havingOrBeing = lexis.Pattern(`^(?:i )?(?:(is|am|im)(?: an?)?|(ha)(?:s|ve)( an?)?) (\S+?)s?\b`)

// relationsAgree tells "works for Ann" from "works with Ann", and "has a doctor" from "is a doctor" and "has doctors".
func relationsAgree(a, b string) bool {
	x, y := havingOrBeing().FindStringSubmatch(lexis.Plain(bare(a))), havingOrBeing().FindStringSubmatch(lexis.Plain(bare(b)))
	if x != nil && y != nil && x[4] == y[4] && (x[2] != y[2] || x[3] != y[3]) {
		return false
	}
	theirs := relations(b)
	for term, ours := range relations(a) {
		if other, ok := theirs[term]; ok && !within(ours, other) {
			return false
		}
	}
	return true
}

var stating = lexis.Pattern(`^(?:i )?(?:(has|have)|is|am|im) (?:an? )?(\S+)`)

// stillStates reports whether text says "has" or "is" where original does. "Sold the car" does not keep "Has a car".
func stillStates(original, text string) bool {
	stated, said := stating().FindStringSubmatch(lexis.Plain(bare(original))), words(bare(text))
	switch {
	case stated == nil || len(said) > 0 && said[0] == stated[2] && stated[1] == "":
		return true
	case stated[1] != "":
		return len(shared([]string{"has", "have", "owns", "with"}, said)) > 0
	}
	return len(shared([]string{"is", "am", "im", "as"}, said)) > 0
}

// lengthensName tells "York" from "New York".
func lengthensName(original, text string) bool {
	ours, said := properNames(original), slices.Collect(lexis.Words(text))
	for i := 2; i < len(said); i++ {
		first := said[i-1]
		if slices.Contains(ours, said[i].Text) && first.Capital && first.End+1 == said[i].Start && !slices.Contains(words(original), first.Text) {
			return true
		}
	}
	return false
}

func relations(text string) map[string][]string {
	found, before := map[string][]string{}, ""
	for w := range lexis.Words(text) {
		if relating.Has(w.Text) {
			before = w.Text
		} else if term, ok := termOf(w); ok && before != "" {
			found[term], before = append(found[term], before), ""
		}
	}
	return found
}

// clash reports whether two memories are about different things, or may contradict each other.
func clash(a, b string) bool {
	if bendsName(a, b) || bendsName(b, a) {
		return true
	}
	termsA, termsB := distinct(terms(a)), distinct(terms(b))
	common := shared(termsA, termsB)
	if len(common) == 0 || flips(termsA, termsB) || flips(termsB, termsA) || aboutAnother(a, b) || aboutAnother(b, a) {
		return true
	}
	factsA, factsB := lexis.Facts(a), lexis.Facts(b)
	ownNames := len(missing(names(a), words(b))) > 0 && len(missing(names(b), words(a))) > 0
	return ownNames || diverge(numbersIn(a), numbersIn(b)) || diverge(factsA.Dates, factsB.Dates) ||
		!slices.Equal(qualifiers(a), qualifiers(b)) || diverge(marks(a), marks(b)) ||
		diverge(genders(a), genders(b)) || !slices.Equal(common, shared(termsB, termsA)) && !reorders(a, b) && !reorders(b, a)
}

// reorders reports whether text may hold the words of original in another order.
// "Ann is her sister" reads the same both ways round.
func reorders(original, text string) bool {
	return lexis.Same(original, text, 0) ||
		len(terms(original)) == 2 && slices.Contains(words(original), "is") && len(relations(original))+len(relations(text)) == 0
}

func genders(text string) (list []string) {
	for _, pronouns := range [][]string{{"he", "him", "his"}, {"she", "her", "hers"}} {
		if len(shared(pronouns, words(text))) > 0 {
			list = append(list, pronouns[0])
		}
	}
	return list
}

func diverge(a, b []string) bool { return !within(a, b) && !within(b, a) }

// qualifiers are the words that say when, whether and how far a thing holds.
func qualifiers(text string) []string {
	list := slices.DeleteFunc(words(text), func(word string) bool { return !moods.Has(word) && !turns.Has(word) })
	slices.Sort(list)
	return slices.Compact(list)
}

// bendsName reports whether other has a name of text only in another form, as "apples" for "Apple".
func bendsName(text, other string) bool {
	theirs := words(other)
	return slices.ContainsFunc(missing(properNames(text), theirs), func(name string) bool {
		return slices.ContainsFunc(theirs, func(word string) bool { return lexis.Stem(word) == lexis.Stem(name) })
	})
}
