package reminder_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/internal/reminder"
	"github.com/checkins/checkins/sources"
)

// sunday is the day before Monday 1 March.
var sunday = time.Date(2027, 2, 28, 9, 0, 0, 0, time.UTC)

// cases holds news that was told as "subject | text", then what follows: "=" repeats it and "+" is news.
//
//go:embed testdata/cases.txt
var cases string

func thing(line string, at time.Time) sources.Thing {
	title, text, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), "|")
	return sources.Thing{From: "Northwind <ops@northwind.example>", Title: strings.TrimSpace(title), Text: strings.TrimSpace(text), At: at}
}

// stored returns a gist as it comes back from the store.
func stored(t *testing.T, g reminder.Gist) (back reminder.Gist) {
	data, err := json.Marshal(g)
	require.NoError(t, err)
	require.Less(t, len(data), 4500)
	require.NoError(t, json.Unmarshal(data, &back))
	return back
}

func TestRepeatsWhateverTheNote(t *testing.T) {
	var told sources.Thing
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		if line[0] != '=' && line[0] != '+' {
			told = thing(line, sunday)
			continue
		}
		next := thing(line[1:], sunday.Add(time.Hour))
		sentence, _, _ := strings.Cut(next.Text, ". ")
		for _, note := range []string{"", "matches the order", "Airline says the plane goes later", sentence} {
			got := reminder.Of(next, note).Repeats(stored(t, reminder.Of(told, note)))
			if !assert.Equal(t, line[0] == '=', got, "%s\n%snote: %s", told.Text, line, note) {
				break
			}
		}
	}
}

func TestTheNoteShowsNewsInsideACourtesy(t *testing.T) {
	told := reminder.Of(thing("Delay | NW 402 now leaves at 14:05.", sunday), "")
	next := thing("Reminder | NW 402 now leaves at 14:05. Sorry for the lack of hot meals.", sunday)
	assert.False(t, reminder.Of(next, "There are no hot meals").Repeats(told))
}

func TestTheSameWordsMuchLaterAreNews(t *testing.T) {
	for line, days := range map[string]int{
		"Practice | Reminder: practice on Thursday starts at 4:30.": 7,
		"Your bill | Reminder: account 8841203 owes $50.":           30,
	} {
		told := reminder.Of(thing(line, sunday), "")
		assert.True(t, reminder.Of(thing(line, sunday.AddDate(0, 0, 1)), "").Repeats(told), line)
		assert.False(t, reminder.Of(thing(line, sunday.AddDate(0, 0, days)), "").Repeats(told), line)
	}
}

func TestWhatCannotBeComparedIsNews(t *testing.T) {
	short := thing("Reminder | NW 402 now leaves at 14:05.", sunday)
	assert.False(t, reminder.Of(short, "").Repeats(reminder.Gist{}))
	assert.False(t, reminder.Gist{}.Repeats(reminder.Of(short, "")))

	cut, long := short, short
	cut.Cut = true
	for i := range 5000 {
		long.Text += fmt.Sprintf("\nItem %d costs little.", i)
	}
	assert.False(t, reminder.Of(cut, "").Repeats(reminder.Of(short, "")))
	assert.False(t, reminder.Of(long, "").Repeats(stored(t, reminder.Of(long, ""))))
}

func FuzzOf(f *testing.F) {
	f.Add("Reminder", "NW 402 moved from 11:40 p.m. on 2027-03-01 to gate B12, 3rd of May")
	f.Fuzz(func(t *testing.T, title, text string) {
		told := stored(t, reminder.Of(sources.Thing{Title: "Reminder", Text: "NW 402 leaves at 14:05", At: sunday}, title))
		news := sources.Thing{Title: title, Text: "It is cancelled.\n\nSo. " + text, At: sunday}
		assert.False(t, reminder.Of(news, title).Repeats(told))
	})
}
