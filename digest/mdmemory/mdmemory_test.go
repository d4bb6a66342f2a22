package mdmemory

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/digest/memorytest"
)

const sample = `---
tags:
- front matter
---
# Memory

Some prose.

- Likes tea
* Walks to work
  when it is dry
Prose right after a bullet.

## People

### Ann
+   Has a dog
    - Called Rex
+   Likes tea

1. A numbered step
- [ ] A task

> - A quotation

<!--
- A comment
-->
~~~
- Code
~~~

* * *
- Last`

func fileWith(t *testing.T, text string) *File {
	file, err := New(Options{Path: filepath.Join(t.TempDir(), "MEMORY.md")})
	require.NoError(t, err)
	if text != "" {
		require.NoError(t, os.WriteFile(file.path, []byte(text), 0o640))
	}
	return file
}

func saved(t *testing.T, file *File) string {
	data, err := os.ReadFile(file.path)
	require.NoError(t, err)
	return string(data)
}

func list(t *testing.T, file *File) []digest.Entry {
	entries, err := file.List(t.Context())
	require.NoError(t, err)
	return entries
}

func add(section, text string) digest.Edit {
	return digest.Edit{Add: []digest.Entry{{Section: section, Text: text}}}
}

func TestKeepsTheContract(t *testing.T) {
	memorytest.Run(t, func(t *testing.T) digest.Memory { return fileWith(t, "") })
}

func TestReadsAndRestoresAFileHoweverItWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"plain":           sample,
		"ended":           sample + "\n",
		"Windows":         byteOrderMark + strings.ReplaceAll(sample, "\n", "\r\n"),
		"carriage return": strings.ReplaceAll(sample, "\n", "\r"),
		"no-break spaces": strings.ReplaceAll(sample, "* Walks", "*\u00a0Walks"),
		"trailing spaces": strings.ReplaceAll(sample, "\n", "  \n"),
	} {
		t.Run(name, func(t *testing.T) {
			file := fileWith(t, text)
			var found []string
			for _, entry := range list(t, file) {
				found = append(found, entry.Section+"|"+entry.Text)
				if entry.Text != "Has a dog" {
					require.NoError(t, file.Apply(t.Context(), digest.Edit{Remove: []digest.Entry{entry}}))
					require.NoError(t, file.Apply(t.Context(), digest.Edit{Add: []digest.Entry{entry}}))
					require.Equal(t, text, saved(t, file))
				}
			}
			assert.Equal(t, []string{
				"|Likes tea", "|Walks to work when it is dry", "People / Ann|Has a dog",
				"People / Ann / Has a dog|Called Rex", "People / Ann|Likes tea", "People / Ann|Last",
			}, found)
		})
	}
}

func TestAddsUnderTheRightHeading(t *testing.T) {
	for _, c := range []struct{ before, section, after string }{
		{"# Memory\n", "", "# Memory\n\n- New\n"},
		{"# Memory\n\n## Ann\n- Old\n", "", "# Memory\n\n- New\n\n## Ann\n- Old\n"},
		{"## Ann\r\n* Old\r\n\r\n## Bob\r\n", "Ann", "## Ann\r\n* Old\r\n* New\r\n\r\n## Bob\r\n"},
		{"- Old", "", "- Old\n- New"},
		{"- Old\n", "Old", "- Old\n  - New\n"},
		{"- Old\n", "Bob", "- Old\n\n## Bob\n\n- New\n"},
	} {
		file := fileWith(t, c.before)
		require.NoError(t, file.Apply(t.Context(), add(c.section, "New")))
		assert.Equal(t, c.after, saved(t, file))
	}
}

func TestNoTextCanChangeTheRestOfTheFile(t *testing.T) {
	file := fileWith(t, sample)
	for _, text := range []string{"# Heading", "- Nested", "```", "<!-- open", "[ ] Task", " "} {
		assert.ErrorIs(t, file.Apply(t.Context(), add("", text)), checkin.ErrInvalid, text)
	}
	assert.ErrorContains(t, file.Apply(t.Context(), digest.Edit{Remove: list(t, file)[2:3], Add: add("", "New").Add}), "stand under this memory")
	require.Equal(t, sample, saved(t, file))

	require.NoError(t, file.Apply(t.Context(), add("", "Two lines\n## Orders")))
	assert.Equal(t, "Two lines ## Orders", list(t, file)[2].Text)
}

func TestTheLinesUnderARemovedBulletMoveUp(t *testing.T) {
	for before, after := range map[string]string{
		"- Dog\n  - Rex\n    - Old\n- Tea\n": "- Rex\n  - Old\n- Tea\n",
		"* Dog\r\n\t* Rex\r\n":               "* Rex\r\n",
		"- Dog\n\n  Some prose.\n\n## Ann\n": "\nSome prose.\n\n## Ann\n",
	} {
		file := fileWith(t, before)
		require.NoError(t, file.Apply(t.Context(), digest.Edit{Remove: list(t, file)[:1]}))
		assert.Equal(t, after, saved(t, file))
	}
}

func TestNeverOverwritesASaveMadeMeanwhile(t *testing.T) {
	inPlace := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }
	byRename := func(path, text string) error {
		require.NoError(t, inPlace(path+"~", text))
		return os.Rename(path+"~", path)
	}
	for _, save := range []func(path, text string) error{inPlace, byRename} {
		file := fileWith(t, "- Likes tea\n")
		file.beforeSwap = sync.OnceFunc(func() { require.NoError(t, save(file.path, "Mine\n\n- Likes tea\n")) })
		require.NoError(t, file.Apply(t.Context(), add("", "New")))
		assert.Equal(t, "Mine\n\n- Likes tea\n- New\n", saved(t, file))

		file.beforeSwap = sync.OnceFunc(func() { require.NoError(t, save(file.path, "- Likes green tea\n")) })
		require.ErrorIs(t, file.Apply(t.Context(), digest.Edit{Remove: list(t, file)[:1]}), digest.ErrConflict)
		assert.Equal(t, "- Likes green tea\n", saved(t, file))
	}
}

func TestKeepsALinkAndTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and modes differ there")
	}
	target, link := fileWith(t, "- Likes tea\n"), fileWith(t, "")
	require.NoError(t, os.Chmod(target.path, 0o640))
	require.NoError(t, os.Symlink(target.path, link.path))
	require.NoError(t, link.Apply(t.Context(), add("", "New")))
	assert.Equal(t, "- Likes tea\n- New\n", saved(t, target))
	info, err := os.Stat(target.path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o640, info.Mode().Perm())
}

func TestNamesWhatItCannotRead(t *testing.T) {
	for _, text := range []string{"- Caf\xe9\n", "\xff\xfe-\x00 \x00a\x00"} {
		file := fileWith(t, text)
		_, err := file.List(t.Context())
		require.ErrorContains(t, err, "UTF-8")
		require.ErrorContains(t, file.Apply(t.Context(), add("", "New")), "UTF-8")
		assert.Equal(t, text, saved(t, file))
	}
	file, err := New(Options{Path: filepath.Join(t.TempDir(), "unmounted", "MEMORY.md")})
	require.NoError(t, err)
	_, err = file.List(t.Context())
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func FuzzAnEditIsExactOrRefused(f *testing.F) {
	f.Add(sample, "Likes chess")
	f.Add("- a\n\t- b\n- a\n===\n", "a")
	f.Fuzz(func(t *testing.T, text, memory string) {
		doc, err := parse([]byte(text))
		if err != nil {
			return
		}
		same, err := doc.apply(digest.Edit{Remove: doc.entries(), Add: doc.entries()})
		require.NoError(t, err)
		require.Equal(t, text, string(same))
		if data, err := doc.apply(add("", memory)); err == nil {
			result, err := parse(data)
			require.NoError(t, err)
			require.Len(t, result.bullets, len(doc.bullets)+1)
		}
	})
}
