package judge

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func askAboutRepeats(t *testing.T, s Spec) (sent Prompt, picks []Pick) {
	q := flights
	q.Told = map[int]string{1: "Trip: \"now\"\nat 14:05"}
	answer, err := New(ModelFunc(func(_ context.Context, p Prompt) (Reply, error) {
		sent = p
		return Reply{Text: `{"picks":[{"thing":1,"order":1,"repeat":true},{"thing":2,"order":1,"repeat":true}]}`}, nil
	}), s).Answer(t.Context(), q)
	require.NoError(t, err)
	return sent, answer.Picks
}

func TestOnlyAThingWithEarlierNewsCanBeARepeat(t *testing.T) {
	sent, picks := askAboutRepeats(t, paid)
	assert.Contains(t, sent.User, "\n\nAlready told, for thing 2: \"Trip: 'now' at 14:05\"\n\n")
	assert.Contains(t, sent.System, `"repeat":true`)
	assert.Contains(t, string(sent.Schema), `"required":["thing","order","note","repeat"]`)
	assert.Equal(t, []Pick{{Thing: 0}, {Thing: 1, Repeat: true}}, picks)
}

func TestASmallModelCannotSilenceAChange(t *testing.T) {
	for _, s := range []Spec{local, {Price: &Price{}}, {Price: &Price{In: 1}, Batch: 4}} {
		sent, picks := askAboutRepeats(t, s)
		assert.NotContains(t, sent.System+sent.User+string(sent.Schema), "repeat")
		assert.Equal(t, []Pick{{Thing: 0}, {Thing: 1}}, picks)
	}
}
