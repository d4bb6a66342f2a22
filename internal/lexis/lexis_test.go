package lexis_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/sources"
)

func TestStems(t *testing.T) {
	for text, want := range map[string]string{
		"The flights were CHANGED!":     "flight chang",
		"Zoë’s café in der Straße":      "zoe cafe strass",
		"can\u00adcel\u200bled ＮＷ４０２":   "cancel nw 402",
		"paid two bills of $1,284.60":   "pay 2 bill $ 1284.6",
		"don't go at 14:05":             "go 14:05",
		"航班取消 猫":                        "航班 班取 取消 猫",
		"Рейс ОТМЕНЕН; cafe\u0301 \xff": "реис отменен cafe",
	} {
		assert.Equal(t, want, strings.Join(lexis.Stems(text), " "), text)
	}
}

func TestFacts(t *testing.T) {
	assert.Equal(t, lexis.FactSet{
		Numbers: []string{"2", "3"}, Names: []string{"anna", "porto"}, Dates: []string{"friday", "may"}, Negated: []string{"drive"},
	}, lexis.Facts("Anna doesn't drive her two cats to Porto on Fri, May 3"))
}

func TestSentencesLeaveOutHistoryAndJoinWrappedLines(t *testing.T) {
	text := "Dr. Lee owes $1.50. Really?\r\nGate: 4\n> Old news.\nIt was\nwrapped.\n好。是"
	assert.Equal(t, []string{"Dr. Lee owes $1.50.", "Really?", "Gate: 4", "It was\nwrapped.", "好。", "是"}, slices.Collect(lexis.Sentences(text)))
}

func TestSame(t *testing.T) {
	const long = " sends the quarterly budget report with travel costs, hiring plans, office leases and sales forecasts"
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Has 2 children", "has two children."}, {"Likes the café", "LIKES THE CAFE"}, {"if my flight changes", "changes to my flights"},
			{"flight delayed or cancelled", "flight cancelled or delayed"}, {"Doesn't eat meat", "Does not eat meat"},
			{"Anna" + long, "anna" + long + " attached"}, {"bills over $1,500", "bills over $1500.00"}, {"航班取消", "航班取消！"},
			{"Prefers aisle seats on long night flights with extra legroom", "Likes aisle seats on long night flights with extra legroom"},
		},
		false: {
			{"Has 2 children", "Has 3 children"}, {"Has 2 cats", "Has 12 cats"}, {"Has 2 cats and 3 dogs", "Has 3 cats and 2 dogs"},
			{"Prefers tea to coffee", "Prefers coffee to tea"}, {"Likes tea, not coffee", "Likes coffee, not tea"},
			{"Anna emails Bob", "Bob emails Anna"}, {"I owe Anna", "Anna owes me"}, {"Anna pays Bob", "Anna is paid by Bob"},
			{"mail from Anna", "mail to Anna"}, {"from Oslo to Rome", "to Oslo from Rome"}, {"my flight changes", "her flight changes"},
			{"Anna" + long, "Maria" + long}, {"if anna" + long, "if maria" + long}, {"Anna" + long, "Anna never" + long},
			{"Anna" + long + " on Monday", "Anna" + long + " on tuesday"}, {"Anna" + long + " over $5", "Anna" + long + " under $5"},
			{"about gate A", "about gate B"}, {"about gate A", "about gate"}, {"about 🍕", "about 🚗"}, {"if it is", "when we do"},
			{"Anna is Bob's boss", "Bob is Anna's boss"}, {"Anna's boss", "the boss"},
		},
	} {
		for _, pair := range pairs {
			assert.Equal(t, want, lexis.Same(pair[0], pair[1], 0.85), pair)
			assert.Equal(t, want, lexis.Same(pair[1], pair[0], 0.85), pair)
		}
	}
	assert.True(t, lexis.Same("Enjoys long quiet walks", "Enjoys long walks", 0.7))
	assert.False(t, lexis.Same("Enjoys long quiet walks", "Enjoys long walks", 0.85))
}

func TestStrengthRanksNewsAboveTalkAboveNoise(t *testing.T) {
	m := lexis.NewMatcher([]string{"Tell me if my flight changes"})
	strength := func(text string) int { return m.Strength(sources.Thing{Text: text}) }
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			assert.GreaterOrEqual(t, strength("Flight NW 402 is delayed"), lexis.Clear)
			assert.Contains(t, []int{1, 2, 3}, strength("You can change your flight online."))
			assert.Zero(t, strength("The flight of the bumblebee."))
			assert.Zero(t, strength("Let me know what changes."))
		})
	}
	wg.Wait()
	assert.Zero(t, lexis.NewMatcher(nil).Strength(sources.Thing{Text: "anything"}))
}

func TestWordsAreFewAndAsTyped(t *testing.T) {
	m := lexis.NewMatcher([]string{"Tell me if my flights to Zürich change", "lmk about Anna's invoices", "Tell me about refunds"})
	assert.Equal(t, []string{"zürich", "flights", "anna", "invoices", "refunds"}, m.Words())
}

func FuzzSame(f *testing.F) {
	f.Add("Prefers tea to coffee, 1,2.3 ´s", "Zoë’s 航班 ﷺ")
	f.Fuzz(func(t *testing.T, a, b string) {
		assert.True(t, lexis.Same(a, a, 1))
		assert.Equal(t, lexis.Same(a, b, 0.7), lexis.Same(b, a, 0.7))
	})
}
