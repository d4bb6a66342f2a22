package gate

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/internal/lexis"
)

var people = lexis.NewSet(`mother father mum mom dad parent sister brother wife husband spous son daughter child partner girlfriend boyfriend
	friend boss colleagu cowork neighbour neighbor roommat flatmat cousin aunt uncl niec nephew grandmoth grandfath grandma grandpa
	schwester bruder mutter vater frau mann sohn tochter hermana hermano madr padr esposa esposo 妈妈 爸爸 姐姐 妹妹 哥哥 弟弟 妻子 丈夫 女儿 儿子 朋友`)

func isPerson(topic string) bool { return people.Has(topic) }

func persons(text string) []string {
	return slices.DeleteFunc(Topics(text), func(topic string) bool { return !isPerson(topic) })
}

var determiners = lexis.NewSet("i the a an my his her their el la su sus mi ich der die mein meine sein seine ihr ihre")

// aboutAnother reports whether b puts a subject of its own before the verb that a starts with,
// as "Wife likes sushi" does with "Likes sushi".
func aboutAnother(a, b string) bool {
	opening := func(text string) []lexis.Word {
		return slices.DeleteFunc(slices.Collect(lexis.Words(bare(text))), func(w lexis.Word) bool { return determiners.Has(w.Text) })
	}
	ours, theirs := opening(a), opening(b)
	if len(ours) == 0 || len(theirs) == 0 {
		return false
	}
	subject, isTerm := termOf(theirs[0])
	follows := slices.ContainsFunc(theirs[1:], func(w lexis.Word) bool {
		return !w.Capital && sense(lexis.Stem(w.Text)) == sense(lexis.Stem(ours[0].Text))
	})
	named := isPerson(subject) || unspaced(subject) || theirs[0].Possessive || slices.Contains(names(b), theirs[0].Text)
	// A name further on in a, as in "Owes Tom a book", is not a's subject.
	return isTerm && follows && named && theirs[0].Text != ours[0].Text &&
		(!slices.Contains(Topics(a), subject) || slices.Contains(properNames(a), theirs[0].Text) && len(persons(a)) == 0)
}

// misattributes reports whether text gives the person what sentence says of somebody else.
func misattributes(text, sentence string) bool {
	topics, said := Topics(text), slices.Collect(lexis.Words(sentence))
	other := false
	for i, w := range said {
		term, meaningful := termOf(w)
		somebody := isPerson(term) || w.Text == "he" || w.Text == "she" || meaningful && w.Capital
		switch {
		case meaningful && slices.Contains(topics, term):
			// "Our dog eats salmon" has a subject, which a text that starts at the verb leaves out.
			owned := i > 1 && (said[i-2].Text == "my" || said[i-2].Text == "our") && lexis.Meaningful(said[i-1].Text) &&
				strings.HasSuffix(w.Text, "s") && strings.HasPrefix(lexis.Plain(bare(text)), w.Text)
			return (other || owned) && !somebody
		case w.Text == "i" || w.Text == "im" || w.Text == "my" || w.Text == "we" || w.Text == "ich" || w.Text == "yo":
			other = false
		case somebody:
			other = isPerson(term) || i+1 < len(said) && strings.HasSuffix(said[i+1].Text, "s") && said[i+1].Start == w.End+1
		}
	}
	return false
}

// misnames reports whether text gives one relative the name that sentence gives another.
func misnames(text, sentence string) bool {
	ours := persons(text)
	return len(ours) > 0 && slices.ContainsFunc(clauses().Split(sentence, -1), func(clause string) bool {
		theirs := persons(clause)
		return len(theirs) > 0 && len(shared(ours, theirs)) == 0 && len(shared(properNames(text), properNames(clause))) > 0
	})
}

var comparing = lexis.NewSet("to than over")

// reverses reports whether two words have changed sides around a third, as in "tea to coffee".
func reverses(text, sentence string) bool {
	sequence := func(text string) (list []string) {
		for w := range lexis.Words(text) {
			if term, ok := termOf(w); comparing.Has(w.Text) {
				list = append(list, "to")
			} else if ok && !isPerson(term) {
				list = append(list, term)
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

var preference = lexis.Pattern(`(?i)\bprefer (\w[^,.;]*?) (?:to|over|rather than) ([^,.;]*)`)

// takesTheLoser reports whether text has only the side of a preference that the person turned down.
func takesTheLoser(text, sentence string) bool {
	sides := preference().FindStringSubmatch(sentence)
	return sides != nil && len(shared(Topics(text), Topics(sides[1]))) == 0 && len(shared(Topics(text), Topics(sides[2]))) > 0
}
