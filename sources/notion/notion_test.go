package notion_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/sourcetest"
)

func TestContract(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		s := start()
		t.Cleanup(s.Close)
		return sourcetest.Fixture{
			Open:    func() sources.TriggerSource { return s.open(t) },
			Add:     func(marker string, now time.Time) { s.edit(marker, now.Add(-2*time.Minute)) },
			Backlog: 110,
		}
	})
}

// settled returns what is found once the present minute is over.
func settled(t *testing.T, d *sourcetest.Driver) []string {
	d.Advance(2 * time.Minute)
	var texts []string
	for _, thing := range d.Look(t).Things {
		texts = append(texts, thing.Text+thing.Problem)
	}
	return texts
}

func TestSecondEditInOneMinuteIsNotMissed(t *testing.T) {
	s, d := watch(t)
	s.edit("trip", d.Now(), paragraph("Hotel"))
	require.Equal(t, []string{"New page:\nName: trip\nHotel"}, settled(t, d))

	minute := d.Now()
	s.edit("trip", minute.Add(5*time.Second), paragraph("Hotel"), paragraph("Train"))
	d.Advance(10 * time.Second)
	assert.Empty(t, d.Look(t).Things)
	s.edit("trip", minute.Add(50*time.Second), paragraph("Hotel"), paragraph("Train"), paragraph("Opera"))
	assert.Equal(t, []string{"Added:\nTrain\nOpera"}, settled(t, d))

	s.edit("trip", d.Now(), paragraph("Hotel"), paragraph("Train"), paragraph("Opera"))
	assert.Empty(t, settled(t, d), "a new stamp on the same text is not news")
}

func TestLateIndexedPageIsFoundAndQuietPollsAreOneRequest(t *testing.T) {
	s, d := watch(t)
	for i := range 150 {
		s.edit(strconv.Itoa(i), d.Now())
	}
	require.Len(t, settled(t, d), 150)
	requests, reads := s.requests, d.RecordReads()
	assert.Empty(t, settled(t, d))
	assert.Equal(t, [2]int{requests + 1, reads}, [2]int{s.requests, d.RecordReads()})

	d.Advance(3 * time.Hour)
	s.edit("recent", d.Now())
	require.Len(t, settled(t, d), 1)
	s.edit("late", d.Now().Add(-2*time.Hour))
	s.edit("binned", d.Now()).inTrash = true
	assert.Equal(t, []string{"New page:\nName: late"}, settled(t, d))
}

func TestReadsPropertiesAndNestedBlocks(t *testing.T) {
	s, d := watch(t)
	d.Zone = time.FixedZone("", 3600)
	s.children["inner"] = append(slices.Repeat([]string{paragraph("")}, 120),
		`{"id":"c","type":"to_do","to_do":{"rich_text":[{"plain_text":"Pay "},{"plain_text":"deposit"}],"checked":true}}`,
		`{"id":"d","type":"table_row","table_row":{"cells":[[{"plain_text":"Hotel"}],[{"plain_text":"€90"}]]}}`)
	s.children["sub"] = []string{paragraph("not this page's")}
	s.edit("trip", d.Now(), `{"id":"a","type":"heading_2","heading_2":{"rich_text":[{"plain_text":"Plan"}]}}`, toggle("inner"), toggle("unshared"),
		`{"id":"sub","type":"child_page","has_children":true,"child_page":{"title":"Packing"}}`,
		`{"id":"e","type":"novel","novel":{"title":[1]}}`,
	).properties = `"Due":{"date":{"start":"2027-03-05T08:00:00.000Z","end":null}},"Owner":{"select":null},"Cost":{"number":90},
		"Status":{"status":{"name":"Booked"}},"Tags":{"multi_select":[{"name":"a"},{"name":"b"}]},"Age":{"formula":{"number":3}},`
	assert.Equal(t, []string{"New page:\nCost: 90\nDue: 2027-03-05 09:00\nName: trip\nStatus: Booked\nTags: a, b\n" +
		"# Plan\n[x] Pay deposit\n| Hotel | €90\nPacking"}, settled(t, d))
}

func TestEditPastTheLimitIsStillTold(t *testing.T) {
	s, d := watch(t)
	s.children["loop"] = []string{toggle("loop")}
	s.edit("deep", d.Now(), toggle("loop"))
	settled(t, d)
	s.edit("deep", d.Now(), toggle("loop"))
	assert.Equal(t, []string{"The page was edited, in a part too far down to be read."}, settled(t, d))
}

func TestTroubleMidwayLosesNothing(t *testing.T) {
	s, d := watch(t)
	for i := range 150 {
		s.edit(strconv.Itoa(i), d.Now())
	}
	once := map[int]bool{}
	s.fail = func(r *http.Request, cursor string) int {
		switch {
		case strings.Contains(r.URL.Path, "/5/") && !once[429]:
			once[429] = true
			return http.StatusTooManyRequests
		case cursor != "" && !once[400]:
			once[400] = true
			return http.StatusBadRequest
		case strings.Contains(r.URL.Path, "/7/"):
			return http.StatusNotFound
		}
		return 0
	}
	texts := settled(t, d)
	assert.Len(t, texts, 150)
	assert.Len(t, once, 2)
	assert.Contains(t, texts, "the page could not be read: it is deleted, or not shared with the integration")
}

func TestRefusals(t *testing.T) {
	s, d := watch(t)
	for _, status := range []int{200, 401, 403, 429, 500, 529} {
		s.fail = func(*http.Request, string) int { return status }
		_, err := d.Check(t.Context())
		require.Error(t, err, status)
		assert.Equal(t, status == 401 || status == 403, errors.Is(err, sources.ErrSignedOut), status)
		retry, ok := errors.AsType[*sources.RetryError](err)
		assert.Equal(t, status == 429 || status == 529, ok && retry.After == 7*time.Second, status)
	}
}

func BenchmarkQuietPoll(b *testing.B) {
	for _, n := range []int{10, 10_000} {
		b.Run(fmt.Sprint(n, " pages"), func(b *testing.B) {
			s, d := watch(b)
			for i := range n {
				s.edit(strconv.Itoa(i), d.Now().AddDate(0, 0, -7))
			}
			d.Look(b)
			for b.Loop() {
				d.Look(b)
			}
		})
	}
}
