package digest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/internal/fence"
	"github.com/checkins/checkins/judge"
)

// crowded is a person with many memories, which share most of their words.
type crowded struct {
	*digest.Owner
	memory digest.Memory
	model  *model
	random *rand.Rand
}

func newCrowded(tb testing.TB, memories int) crowded {
	d, db, m := ok(digest.New(digest.Options{})), memstore.New(), &model{}
	engine := ok(checkin.New(checkin.Options{
		Store: db, Connect: checkin.Only(checkin.Person{}), Models: judge.Tiers{Lite: m.priced("acme", 0)}, Jobs: []checkin.Job{d},
	}))
	c := crowded{d.For(engine.For("me")), digest.NewStoreMemory(db, "me"), m, rand.New(rand.NewPCG(1, 2))}
	c.add(tb, memories)
	return c
}

func (c crowded) add(tb testing.TB, memories int) {
	one := func(words string) string {
		list := strings.Fields(words)
		return list[c.random.IntN(len(list))]
	}
	var edit digest.Edit
	for range memories {
		edit.Add = append(edit.Add, digest.Entry{Text: fmt.Sprintf("%s %s %d %s %s in %s on %s",
			one("Ann Bob Cy Dee Eli Flo Gus Hal"), one("bought painted sold mended borrowed"), 2+c.random.IntN(500), one("old red small rare"),
			one("chairs maps bikes lamps clocks kites"), one("Ghent Oslo Leeds Porto Graz"), one("Monday Friday Sunday"))})
	}
	require.NoError(tb, c.memory.Apply(tb.Context(), edit))
}

// lastTokens is a cautious estimate of all that the last call sent.
func (c crowded) lastTokens() int {
	p := c.model.prompts[len(c.model.prompts)-1]
	return fence.Tokens(p.System + p.User + string(p.Schema))
}

func TestANightsQuestionStaysSmallAmongManyMemories(t *testing.T) {
	c := newCrowded(t, 10_000)
	ok(c.Tidy(t.Context()))
	ok(c.Tidy(t.Context()))
	require.Len(t, c.model.prompts, 1, "what did not fit is no reason to ask again")

	c.add(t, 10)
	ok(c.Tidy(t.Context()))
	require.Len(t, c.model.prompts, 2)
	assert.LessOrEqual(t, c.lastTokens(), 3000)
	for _, entry := range ok(c.memory.List(t.Context()))[len(ok(c.memory.List(t.Context())))-10:] {
		assert.Contains(t, c.model.prompts[1].User, entry.Text)
	}
}

// BenchmarkFirstNight has a target of one second for 10,000 memories.
func BenchmarkFirstNight(b *testing.B) {
	for _, memories := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(memories), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				c := newCrowded(b, memories)
				b.StartTimer()
				ok(c.Tidy(b.Context()))
			}
		})
	}
}

// BenchmarkTenChanged has targets of one second and 3,000 tokens.
func BenchmarkTenChanged(b *testing.B) {
	c := newCrowded(b, 10_000)
	ok(c.Tidy(b.Context()))
	for b.Loop() {
		c.add(b, 10)
		ok(c.Tidy(b.Context()))
	}
	b.ReportMetric(float64(c.lastTokens()), "tokens")
}
