package tell_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

const why = "Why you're hearing this: you asked “Tell me if my flight changes”"

func match(title string) tell.Notice {
	thing := sources.Thing{From: "Northwind Air <ops@northwind.example>", Title: title, Link: "https://mail.example.com/1"}
	return tell.Match(thing, "Now at 14:05", "Tell me if my flight changes")
}

func TestMatchKeepsItsLimitsInAnyScript(t *testing.T) {
	for _, filler := range []string{"word ", "航班", "رحلة ", "उड़ान ", "👩‍👩‍👧", "\xff"} {
		long := strings.Repeat(filler, 500)
		n := tell.Match(sources.Thing{From: long, Title: long}, long, long)
		for _, field := range []struct {
			text  string
			limit int
		}{{n.From, 200}, {n.Title, 200}, {n.Note, 120}, {n.Why, 300}, {n.Headline(), 90}} {
			assert.True(t, utf8.ValidString(field.text))
			assert.NotEmpty(t, field.text)
			assert.LessOrEqual(t, utf8.RuneCountInString(field.text), field.limit)
		}
		assert.Regexp(t, `^Why you're hearing this: you asked “.+”$`, n.Why)
	}
}

func TestOnlyAPlainHTTPSLinkIsKept(t *testing.T) {
	longest := "https://example.com/" + strings.Repeat("a", 1980)
	for _, link := range []string{"https://mail.google.com/mail/?authuser=a@b.example#all/1", longest} {
		assert.Equal(t, link, tell.Unchecked(sources.Thing{Link: link}).Link)
	}
	for _, link := range []string{
		"http://example.com", "javascript:alert(1)", "https:///a", "https://bank.example@evil.example", "https://example.com/a b",
		"https://example.com/>@everyone", "https://example.com/\u202E", longest + "a",
	} {
		assert.Empty(t, tell.Unchecked(sources.Thing{Link: link}).Link, link)
	}
}

func TestAnAlertsWhyOpensOnce(t *testing.T) {
	const want = "Why you're hearing this: nothing is watched"
	assert.Equal(t, want, tell.Alert("", "", "nothing is watched").Why)
	assert.Equal(t, want, tell.Alert("", "", want).Why)
}

func TestAReportKeepsParagraphsAndLosesLinks(t *testing.T) {
	n := tell.Report("Brief", "## Today\r\n\r\n\r\n- **Two** meetings\n- [Agenda](https://evil.example)\n", "you set it up")
	assert.Equal(t, "Today\n\n- Two meetings\n- Agenda", n.Note)
	assert.Equal(t, 4000, utf8.RuneCountInString(tell.Report("", strings.Repeat("abc\n", 5000), "").Note))
}

func TestHiddenDependsOnNothingPrivate(t *testing.T) {
	public := tell.Notice{ID: "n1", Kind: tell.KindSummary, Silent: true, Urgent: true, At: time.Unix(1, 0)}
	n := match("Trip")
	n.ID, n.Kind, n.Silent, n.Urgent, n.At = public.ID, public.Kind, true, true, public.At
	n.OrderID, n.Source, n.Items = "o1", "work mail", []tell.Notice{match("Other")}

	hidden := n.Hidden()
	assert.Equal(t, public.Hidden(), hidden)
	assert.NotEmpty(t, hidden.Why)
	hidden.Title, hidden.Note, hidden.Why = "", "", ""
	assert.Equal(t, public, hidden)
}

func TestASummaryNamesWhatFitsAndCountsTheRest(t *testing.T) {
	var items []tell.Notice
	for i := range 100 {
		items = append(items, match(fmt.Sprintf("Your trip number %d has changed", i)))
	}
	n := tell.Summary(items)
	assert.True(t, n.Silent)
	assert.Equal(t, items, n.Items)
	assert.Equal(t, "100 more things you asked about", n.Title)
	assert.Equal(t, "Your trip number 0 has changed; Your trip number 1 has changed; Your trip number 2 has changed; and 97 more", n.Note)
	assert.Equal(t, why, n.Why)
	for _, limit := range []int{240, 1000, 0} {
		body := n.Body(tell.Format{Limit: limit})
		assert.Contains(t, body, "• Northwind Air: Your trip number 0 has changed – Now at 14:05\n")
		assert.Contains(t, body, fmt.Sprintf("\nand %d more\n%s", 100-strings.Count(body, "•"), why))
	}
}

func TestASummaryGivesEachOrderOnce(t *testing.T) {
	rent := tell.Match(sources.Thing{}, "", "Watch the rent")
	n := tell.Summary([]tell.Notice{match("a"), rent, match("b"), tell.Unchecked(sources.Thing{})})
	assert.Equal(t, why+", “Watch the rent”", n.Why)
}
