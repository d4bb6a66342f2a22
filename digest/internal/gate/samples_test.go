package gate

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// samples reads a file whose first line says what its columns are.
func samples(t *testing.T, name string) (rows [][]string) {
	data, err := os.ReadFile("testdata/" + name + ".txt")
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "|"))
	}
	return rows
}

func TestSampleMerges(t *testing.T) {
	for _, pair := range samples(t, "apart") {
		a, b := pair[0], pair[1]
		assert.False(t, Merge(pair, a) || Merge(pair, b) || Repeat(a, b) || Repeat(b, a) || Known(a, b) || Known(b, a), pair)
	}
	for _, row := range samples(t, "merged") {
		assert.True(t, Merge(row[:2], row[2]), row)
	}
}

func TestSampleLessons(t *testing.T) {
	for name, want := range map[string]bool{"learned": true, "dropped": false} {
		for _, row := range samples(t, name) {
			assert.Equal(t, want, Signals(row[0]) && learnable(row[0], row[0], row[1]), row)
		}
	}
}

func TestSampleReplacements(t *testing.T) {
	for name, want := range map[string]bool{"replaced": true, "kept": false} {
		for _, row := range samples(t, name) {
			old, said, text := row[0], row[1], row[2]
			assert.Equal(t, want, Grounded(text, said, said, old) && Replaces(old, text, said, said), row)
		}
	}
}
