package file_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/tell"
	"github.com/checkins/checkins/tell/file"
	"github.com/checkins/checkins/tell/telltest"
)

// tellAfresh tells as a process that has just started would.
func tellAfresh(t *testing.T, path string, notices ...tell.Notice) {
	for _, n := range notices {
		teller, err := file.New(file.Options{Path: path})
		require.NoError(t, err)
		require.NoError(t, teller.Tell(t.Context(), n))
	}
}

func lines(path string) []string {
	content, _ := os.ReadFile(path)
	return slices.Collect(strings.Lines(string(content)))
}

func line(t *testing.T, n tell.Notice) string {
	encoded, err := json.Marshal(n)
	require.NoError(t, err)
	return string(encoded) + "\n"
}

func TestContract(t *testing.T) {
	telltest.Run(t, func(t *testing.T, state telltest.State) telltest.Channel {
		path := filepath.Join(t.TempDir(), "told.jsonl")
		if state == telltest.Down {
			require.NoError(t, os.Mkdir(path, 0o700))
		} else if state != telltest.Working {
			t.Skipf("a file is never %s", state)
		}
		teller, err := file.New(file.Options{Path: path})
		require.NoError(t, err)
		return telltest.Channel{Teller: teller, Received: func() []string { return lines(path) }, Data: true}
	})
}

func TestOnlyItsOwnerCanReadIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "told.jsonl")
	tellAfresh(t, path, telltest.Notice())
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestARetryWritesNoSecondLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "told.jsonl")
	first, second := telltest.Notice(), telltest.Notice()
	huge := tell.Summary(slices.Repeat([]tell.Notice{second}, 5000))
	huge.ID = "summary"
	tellAfresh(t, path, huge, huge, first, second, first.Hidden(), second)
	assert.True(t, slices.Equal([]string{line(t, huge), line(t, first), line(t, second)}, lines(path)))
}

func TestNoticesWithoutAnIDAreAllWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "told.jsonl")
	tellAfresh(t, path, tell.Notice{Title: "a"}, tell.Notice{Title: "b"})
	assert.Len(t, lines(path), 2)
}

func TestALineTornAnywhereIsWrittenWholeOnce(t *testing.T) {
	torn, next := telltest.Notice(), telltest.Notice()
	whole := line(t, torn)
	for _, kept := range []int{1, 20, 60, len(whole) - 2, len(whole) - 1} {
		path := filepath.Join(t.TempDir(), "told.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(whole[:kept]), 0o600))
		tellAfresh(t, path, next, torn)
		readable := slices.DeleteFunc(lines(path), func(line string) bool { return !json.Valid([]byte(line)) })
		assert.ElementsMatch(t, []string{whole, line(t, next)}, readable, "torn after %d bytes", kept)
	}
}
