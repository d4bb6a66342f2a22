package words

import (
	"slices"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/sources"
)

// The share of an example's stems that a thing must have to be like it.
// Silencing takes more, since a miss is worse than a false notice.
const wantedShare, unwantedShare = 0.7, 0.85

// lesson is the stems of an order's examples.
type lesson struct{ wanted, unwanted [][]string }

type verdict int

const (
	unlike verdict = iota
	wanted
	unwanted
)

func lessonsOf(orders []judge.Order) []lesson {
	lessons := make([]lesson, len(orders))
	for i, o := range orders {
		lessons[i] = lesson{stemsOf(o.Wanted), stemsOf(o.Unwanted)}
	}
	return lessons
}

// stemsOf leaves out figures and dates, which differ from one mail of a sort to the next.
func stemsOf(examples []string) (all [][]string) {
	for _, example := range examples {
		var stems []string
		for w := range lexis.Words(example) {
			_, month := lexis.Month(w.Text)
			_, weekday := lexis.Weekday(w.Text)
			if lexis.Meaningful(w.Text) && !w.IsNumber() && !month && !weekday && w.Text != "subject" {
				stems = append(stems, lexis.Stem(w.Text))
			}
		}
		if len(stems) > 0 {
			all = append(all, slices.Compact(slices.Sorted(slices.Values(stems))))
		}
	}
	return all
}

// verdict says which examples the thing's sender, title and one sentence are most like.
func (l lesson) verdict(t sources.Thing, sentence string) verdict {
	if len(l.wanted)+len(l.unwanted) == 0 {
		return unlike
	}
	stems := lexis.Stems(t.From + "\n" + t.Title + "\n" + sentence)
	switch yes, no := closest(l.wanted, stems), closest(l.unwanted, stems); {
	case no >= unwantedShare && no > yes:
		return unwanted
	case yes >= wantedShare:
		return wanted
	}
	return unlike
}

// wantedIn returns the title or sentence that makes the thing like a wanted example.
func (l lesson) wantedIn(t sources.Thing) (string, bool) {
	if len(l.wanted) == 0 {
		return "", false
	}
	if l.verdict(t, "") == wanted {
		return t.Title, true
	}
	for sentence := range lexis.Sentences(t.Text) {
		if l.verdict(t, sentence) == wanted {
			return sentence, true
		}
	}
	return "", false
}

func closest(examples [][]string, stems []string) (share float64) {
	for _, example := range examples {
		shared := 0
		for _, stem := range example {
			if slices.Contains(stems, stem) {
				shared++
			}
		}
		share = max(share, float64(shared)/float64(len(example)))
	}
	return share
}
