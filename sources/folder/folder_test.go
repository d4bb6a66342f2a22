package folder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/folder"
	"github.com/checkins/checkins/sources/sourcetest"
)

const trip = "# Trip\nHotel Adler\nTrain at 9:10\n"

type vault struct {
	t   testing.TB
	dir string
	*sourcetest.Driver
}

// newVault holds notes from last week, which the first look has yet to see.
func newVault(t testing.TB, notes map[string]string) vault {
	v := vault{t: t, dir: t.TempDir()}
	for name, text := range notes {
		v.write(name, text)
		v.stamp(name, time.Now().AddDate(0, 0, -7))
	}
	v.Driver = &sourcetest.Driver{Source: v.open()}
	return v
}

// watched is a vault with one note, after a first look that found nothing.
func watched(t testing.TB) vault {
	v := newVault(t, map[string]string{"plans/trip.md": trip})
	require.Empty(t, v.texts())
	return v
}

func (v vault) open() sources.TriggerSource {
	source, err := folder.New(folder.Options{Dir: v.dir})
	require.NoError(v.t, err)
	return source
}

func (v vault) path(name string) string {
	path := filepath.Join(v.dir, name)
	require.NoError(v.t, os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func (v vault) write(name, text string) {
	require.NoError(v.t, os.WriteFile(v.path(name), []byte(text), 0o600))
}
func (v vault) stamp(name string, at time.Time) {
	require.NoError(v.t, os.Chtimes(v.path(name), at, at))
}
func (v vault) move(from, to string) { require.NoError(v.t, os.Rename(v.path(from), v.path(to))) }

func (v vault) texts() []string {
	var texts []string
	for _, thing := range v.Look(v.t).Things {
		texts = append(texts, thing.Text+thing.Problem)
	}
	return texts
}

func TestContract(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		v := newVault(t, nil)
		return sourcetest.Fixture{Open: v.open, Add: func(marker string, _ time.Time) { v.write("a/"+marker+".md", "text") }, Backlog: 220}
	})
}

func TestReportsWhatChanged(t *testing.T) {
	v := watched(t)
	edited := strings.Replace(trip, "9:10", "9:40", 1)
	v.write("plans/trip.md", edited)
	things := v.Look(t).Things
	require.Len(t, things, 1)
	assert.Equal(t, "Added under “Trip”:\nTrain at 9:40\n\nRemoved under “Trip”:\nTrain at 9:10", things[0].Text)
	assert.Equal(t, "plans/trip.md", things[0].Resource)
	assert.Equal(t, sources.Digest([]byte(edited)), things[0].Digest)
}

func TestEveryWayOfSavingIsOneChange(t *testing.T) {
	const name, edited = "plans/trip.md", trip + "Pack boots\n"
	for way, steps := range map[string][]func(vault){
		"rename over": {func(v vault) { v.write(name+".tmp", edited) }, func(v vault) { v.move(name+".tmp", name) }},
		"move aside":  {func(v vault) { v.move(name, name+"~") }, func(v vault) { v.write(name, edited) }},
		"in place":    {func(v vault) { v.write(name, "") }, func(v vault) { v.write(name, edited) }},
		"and moved":   {func(v vault) { v.write(name, edited); v.move(name, "done/trip.md") }},
		"and renamed": {func(v vault) { v.write(name, edited); v.move(name, "Vienna.md") }},
	} {
		v := watched(t)
		var texts []string
		for _, step := range steps {
			step(v)
			texts = append(texts, v.texts()...)
		}
		assert.Equal(t, []string{"Added under “Trip”:\nPack boots"}, append(texts, v.texts()...), way)
	}
}

func TestMovedNoteIsNotNewAndKeepsItsHistory(t *testing.T) {
	v := watched(t)
	v.move("plans/trip.md", "archive/Vienna.md")
	assert.Empty(t, v.texts())
	v.move("archive/Vienna.md", ".syncing")
	assert.Empty(t, v.texts())
	v.move(".syncing", "Wien.md")
	assert.Empty(t, v.texts())
	v.write("Wien.md", trip+"Opera\n")
	assert.Equal(t, []string{"Added under “Trip”:\nOpera"}, v.texts())
	assert.Len(t, v.Records, 2)
}

func TestSavesWithOneSizeAndTimeAreEachSeen(t *testing.T) {
	v := watched(t)
	for _, state := range []string{"on ", "off", "on ", "off"} {
		v.write("lamp.md", state)
		v.stamp("lamp.md", time.Now().Truncate(time.Second))
		assert.Len(t, v.texts(), 1)
	}
}

func TestEncodingAndLineEndsAreNotChanges(t *testing.T) {
	v := watched(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(trip)
	require.NoError(t, err)
	for _, saved := range []string{"\uFEFF" + trip, strings.ReplaceAll(trip, "\n", "\r\n"), wide, trip} {
		v.write("plans/trip.md", saved)
		assert.Empty(t, v.texts())
	}
}

func TestNoteThatOnlyReplacesAnotherIsNew(t *testing.T) {
	v := watched(t)
	require.NoError(t, os.Remove(v.path("plans/trip.md")))
	v.write("Rome.md", "# Trip\nHotel Sole\n")
	assert.Equal(t, []string{"New note:\n# Trip\nHotel Sole"}, v.texts())
}

func TestFolderRestsWhileANoteIsTypedIn(t *testing.T) {
	v := watched(t)
	v.write("plans/trip.md", trip+"Pa")
	assert.Zero(t, v.Look(t).Rest)
	v.write("plans/trip.md", trip+"Pack")
	assert.Equal(t, time.Minute, v.Look(t).Rest)
	assert.Zero(t, v.Look(t).Rest)
}

func TestOtherEncodingsAreNamed(t *testing.T) {
	v := watched(t)
	v.write("latin.md", "Caf\xe9 at 9")
	texts := v.texts()
	require.Len(t, texts, 2)
	assert.Contains(t, texts[0], "at 9")
	assert.Contains(t, texts[1], "not saved as UTF-8")

	v.write("wide.md", "h\x00i\x00")
	assert.Equal(t, []string{"could not be read: it is not text in UTF-8, nor in UTF-16 with a byte order mark"}, v.texts())
}

func TestReadsOnlyNotes(t *testing.T) {
	v := watched(t)
	outside := filepath.Join(t.TempDir(), "secret.md")
	require.NoError(t, os.WriteFile(outside, []byte("secret"), 0o600))
	require.NoError(t, os.Symlink(outside, v.path("link.md")))
	for _, name := range []string{".obsidian/workspace.md", ".#lock.md", "photo.png", "LOUD.MD"} {
		v.write(name, "hello")
	}
	assert.Equal(t, []string{"New note:\nhello"}, v.texts())
}

func TestHugeNoteIsListedOnceAndLosesNothing(t *testing.T) {
	v := watched(t)
	v.write("plans/trip.md", strings.Repeat("x", 4<<20+1))
	assert.Equal(t, []string{"could not be read: it is larger than 4 MiB"}, v.texts())
	assert.Zero(t, v.Look(t).Repeats)
	v.write("plans/trip.md", trip+"Opera\n")
	assert.Equal(t, []string{"Added under “Trip”:\nOpera"}, v.texts())
}

func TestDeletedNoteIsForgottenInTime(t *testing.T) {
	v := watched(t)
	require.NoError(t, os.Remove(v.path("plans/trip.md")))
	assert.Empty(t, v.texts())
	v.Advance(sources.SeenFor)
	assert.Empty(t, v.texts())
	assert.Empty(t, v.Records)
}

func TestMissingFolderIsAnError(t *testing.T) {
	v := watched(t)
	require.NoError(t, os.RemoveAll(v.dir))
	_, err := v.Check(t.Context())
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func manyNotes(n int) map[string]string {
	notes := map[string]string{}
	for i := range n {
		notes[fmt.Sprintf("topic %d/note %d.md", i%100, i)] = strings.Repeat(trip, 30)
	}
	return notes
}

func TestLargeFolderStartsQuietlyAndStaysCheap(t *testing.T) {
	v := newVault(t, manyNotes(2600))
	v.write("today.md", "hello")
	v.stamp("today.md", time.Now().Add(-time.Minute))
	look := v.Look(t)
	assert.Equal(t, []string{"today.md"}, look.Titles())
	assert.Equal(t, 2, look.Pages)

	reads := v.RecordReads()
	assert.Empty(t, v.texts())
	assert.Equal(t, reads, v.RecordReads())
}

func BenchmarkQuietPoll(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n, " notes"), func(b *testing.B) {
			v := newVault(b, manyNotes(n))
			v.Look(b)
			for b.Loop() {
				v.Look(b)
			}
		})
	}
}
