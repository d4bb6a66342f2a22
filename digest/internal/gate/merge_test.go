package gate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRepeats(t *testing.T) {
	for _, pair := range [][2]string{
		{"Likes green tea", "likes  green tea."},
		{"Has two cats", "Has 2 cats"},
		{"Prefers a window seat", "Prefers window seats"},
		{"The user lives in Ghent", "User lives in Ghent"},
		{"住在东京", "住在东京"},
		{"🙂", "🙂"},
	} {
		assert.True(t, Repeat(pair[0], pair[1]), pair)
	}
}

func TestDifferentFactsAreNeverOne(t *testing.T) {
	const long = "Usually takes the early train from the old station to the office on rainy winter mornings with "
	for _, pair := range [][2]string{
		{"Has 2 children", "Has 3 children"},
		{"Prefers tea to coffee", "Prefers coffee to tea"},
		{long + "a book", "Does not usually take" + long[13:] + "a book"},
		{long + "a book", long + "a laptop"},
		{"Ann manages Bob", "Bob manages Ann"},
		{"Works at Acme", "Worked at Acme"},
		{"Is vegetarian", "Was vegetarian"},
		{"Might move to Oslo", "Will move to Oslo"},
		{"Works for Ann", "Works with Ann"},
		{"Flies to Paris", "Flies from Paris"},
		{"Writes C++", "Writes C#"},
		{"Writes C++", "Writes C"},
		{"Blood type is A+", "Blood type is A-"},
		{"Runs version 1.10", "Runs version 1.1"},
		{"Keeps the freezer at -18", "Keeps the freezer at 18"},
		{"Trains on Monday", "Trains on Friday"},
		{"Likes cilantro", "Dislikes cilantro"},
		{"Eats meat", "Does not eat meat"},
		{"Lives in Porto", "Lives in Ghent"},
		{"Has 2 cats and 3 dogs", "Has 3 cats and 2 dogs"},
		{"Robert is the landlord", "Roberts is the landlord"},
		{"His sister is a nurse", "Her sister is a nurse"},
		{"Takes tea and coffee", "Takes tea or coffee"},
	} {
		a, b := pair[0], pair[1]
		assert.False(t, Repeat(a, b) || Repeat(b, a), pair)
		assert.False(t, Merge(pair[:], a) || Merge(pair[:], b), pair)
	}
}

func TestMerges(t *testing.T) {
	for _, c := range []struct {
		originals, merged string
		ok                bool
	}{
		{"Likes a window seat on flights|Prefers window seats", "Prefers a window seat on flights", true},
		{"Has a dog called Rex|Has a dog", "Has a dog called Rex", true},
		{"Has 2 cats|Has 2 black cats", "Has 2 black cats", true},
		{"Ann is a nurse|Ann lives in Porto", "Ann is a nurse and lives in Porto", true},
		{"Allergic to peanuts|Allergic to shellfish", "Allergic to peanuts and shellfish", true},
		{"Drinks green tea|Drinks tea every morning", "Drinks green tea every morning", true},
		{"Sister is called Ann|Ann is her sister", "Her sister is called Ann", true},

		{"Has 2 children|Has 3 children", "Has 2 children. Has 3 children.", false},
		{"Has 2 cats|Has 2 black cats", "Has 12 black cats", false},
		{"Ann is a nurse|Ann lives in Porto", "Is a nurse and lives in Porto", false},
		{"Does not eat meat|Does not eat red meat", "Does eat red meat", false},
		{"Eats fish|Does not eat meat", "Does not eat meat or fish", false},
		{"Likes tea|Likes green tea", "Likes green tea and whisky", false},
		{"Likes tea|Likes green tea", "Never likes green tea", false},
		{"Allergic to peanuts|Allergic to shellfish", "Allergic to peanuts", false},
		{"Prefers tea to coffee|Prefers coffee to tea", "Prefers tea to coffee and coffee to tea", false},
		{"Prefers tea to coffee|Likes tea", "Prefers coffee to tea", false},
		{"Lives in Porto|Lives in Ghent", "Lives in Porto and Ghent", false},
		{"Likes tea|Has a dog", "Likes tea dog", false},
		{"It is so that the user really likes tea|Likes tea", "Likes tea", false},
		{"Likes tea|Likes green tea", "", false},
	} {
		assert.Equal(t, c.ok, Merge(strings.Split(c.originals, "|"), c.merged), c)
	}
}

func TestShortening(t *testing.T) {
	long := "Ann does not drive" + strings.Repeat(", and it is so that", 16) + " she takes 2 buses to Leeds"
	assert.True(t, Shortening(long, "Ann does not drive, and takes 2 buses to Leeds"))
	for _, short := range []string{
		"Ann does drive, and takes 2 buses to Leeds", "Ann does not drive, and takes buses to Leeds",
		"Ann takes 2 buses to Leeds, and does not drive", "Ann does not drive, and takes 2 red buses to Leeds", long + " too",
	} {
		assert.False(t, Shortening(long, short), short)
	}
	assert.False(t, Shortening("It is so that Ann drives", "Ann drives"), "only a long memory is shortened")
}
