package words_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/words"
	"github.com/checkins/checkins/sources"
)

var (
	_ judge.Judge     = words.New()
	_ judge.Describer = words.New()
)

func Example() {
	answer, _ := words.New().Answer(context.Background(), judge.Question{
		Orders: []judge.Order{{Text: "Tell me if my flight changes"}},
		Things: []sources.Thing{
			{Title: "Lunch?", Text: "Are you free at noon?"},
			{Title: "Your flight on Monday", Text: "Hello. NW 402 now leaves at 14:05 instead of 11:40."},
		},
	})
	fmt.Printf("%+v\n", answer.Picks)
	// Output: [{Thing:1 Order:0 Note:NW 402 now leaves at 14:05 instead of 11:40. Repeat:false}]
}

func mail(line string) sources.Thing {
	parts := strings.Split(strings.ReplaceAll(line, `\n`, "\n"), "|")
	return sources.Thing{From: strings.TrimSpace(parts[0]), Title: strings.TrimSpace(parts[1]), Text: strings.TrimSpace(parts[2])}
}

func ask(t testing.TB, thing sources.Thing, orders ...judge.Order) (judge.Pick, bool) {
	t.Helper()
	answer, err := words.New().Answer(t.Context(), judge.Question{Orders: orders, Things: []sources.Thing{thing}})
	require.NoError(t, err)
	require.Zero(t, answer.Cost)
	if len(answer.Picks) == 0 {
		return judge.Pick{}, false
	}
	require.Len(t, answer.Picks, 1)
	return answer.Picks[0], true
}

func TestEverythingFitsForFreeAndLimitsAreStated(t *testing.T) {
	assert.Equal(t, judge.Quote{Things: 40}, words.New().Quote(judge.Question{Things: make([]sources.Thing, 40)}))
	assert.Equal(t, "words", words.New().Describe().Name)
	assert.Contains(t, words.New().Describe().Limits, "missed")
}

func TestAnswerStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := words.New().Answer(ctx, judge.Question{Things: make([]sources.Thing, 1)})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestOneWordCountsAtTheTopOfALongMailOnly(t *testing.T) {
	const news = "We would love to have you in for an interview.\n"
	order, padding := judge.Order{Text: "Tell me about interview dates"}, strings.Repeat("The leaves are turning.\n", 40)
	_, atTop := ask(t, sources.Thing{Text: news + padding}, order)
	_, farDown := ask(t, sources.Thing{Text: padding + news}, order)
	assert.True(t, atTop)
	assert.False(t, farDown)
}

func TestTheCloserOrderWins(t *testing.T) {
	pick, _ := ask(t, mail("Ops | Hello | Your flight to Oslo is cancelled."),
		judge.Order{Text: "Tell me if a flight changes"}, judge.Order{Text: "Tell me if my Oslo flight is cancelled"})
	assert.Equal(t, 1, pick.Order)
}

func TestAnAwaitingOrderMatchesOnlyTheAwaitedThing(t *testing.T) {
	for _, c := range []struct {
		order, mail string
		told        bool
	}{
		{"Tell me if Anna hasn't replied by Friday", "Anna Berg | Re: plan | Yes, fine.", true},
		{"Tell me if Anna hasn't replied by Friday", "Ben | Anna | Has Anna replied yet? I need it by Friday.", false},
		{"Tell me if Anna hasn't replied by Friday", "Anna Berg | Automatic reply: plan | I am away.", false},
		{"lmk if anna hasnt replied by friday", "Anna Berg | Re: plan | Yes, fine.", true},
		{"lmk if anna hasnt replied by friday", "Ben | Plan | Has anna replied to you about the plan?", false},
		{"Tell me if I haven't heard back from Anna by 5pm tomorrow", "Anna | Hi | Here it is.", true},
		{"Tell me if Anna hasn't replied about the lease by March 3", "Anna | Re: lease | Signed.", true},
		{"Tell me if my parcel hasn't arrived by Friday", "Post | Update | Your parcel was delivered.", true},
		{"Tell me if my parcel hasn't arrived by Friday", "Post | Update | Your parcel will be delivered on Monday.", false},
		{"Tell me if my parcel hasn't arrived by Friday", "Post | Update | Your parcel is out for delivery.", false},
		{"Tell me if my parcel hasn't arrived by Friday", "Post | Update | Your parcel could not be delivered.", false},
	} {
		_, told := ask(t, mail(c.mail), judge.Order{Text: c.order, Awaits: true})
		assert.Equal(t, c.told, told, "%s\n%s", c.order, c.mail)
	}
}

func TestExamplesCorrectTheWords(t *testing.T) {
	order := judge.Order{
		Text:     "Tell me if my flight changes",
		Unwanted: []string{"Northwind Air: Seat update: The seat on your flight changed to 14C"},
		Wanted:   []string{"Harbour Travel: Neue Abflugzeit am 3. Mai"},
	}
	for line, want := range map[string]bool{
		"Northwind Air | Seat update | The seat on your flight changed to 22C.": false,
		"Northwind Air | Update | Your flight is cancelled.":                    true,
		"Harbour Travel | Neue Abflugzeit am 9. Mai | Guten Tag.":               true,
		"Harbour Travel | Newsletter | Guten Tag.":                              false,
	} {
		_, told := ask(t, mail(line), order)
		assert.Equal(t, want, told, line)
	}
}

func TestALongSentenceIsShortenedAroundItsFacts(t *testing.T) {
	padding := strings.Repeat("after much thought about the weather over the sea ", 6)
	text := padding + "your flight NW 402 is delayed to 14:05 on 3 March " + padding
	pick, _ := ask(t, sources.Thing{Text: text}, judge.Order{Text: "Tell me if my flight changes"})
	assert.Contains(t, pick.Note, "flight NW 402 is delayed to 14:05 on 3 March")
	assert.LessOrEqual(t, utf8.RuneCountInString(pick.Note), 120)
}

func FuzzAnswer(f *testing.F) {
	f.Add("Tell me about any bill over $150, except rent; or if it's late", "Bill", "Your bill is $200.\n> old")
	f.Add("航班取消", "", strings.Repeat("您的航班已取消", 80))
	f.Add("Tell me when Anna asks", "Anna", "please, if you can")
	f.Fuzz(func(t *testing.T, order, title, text string) {
		pick, _ := ask(t, sources.Thing{From: title, Title: title, Text: text}, judge.Order{Text: order, Wanted: []string{order}})
		assert.LessOrEqual(t, utf8.RuneCountInString(pick.Note), 120)
		assert.True(t, utf8.ValidString(pick.Note))
	})
}
