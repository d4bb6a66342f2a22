package digest_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/digest/mdmemory"
	"github.com/checkins/checkins/judge/process"
)

// fuse lets a number of writes through. The next is lost or goes unacknowledged, and all later ones are lost, as after a kill.
type fuse struct {
	left atomic.Int64
	last checkintest.Fate
	lit  atomic.Bool
}

func (f *fuse) fate() checkintest.Fate {
	if !f.lit.Load() {
		return checkintest.Succeed
	}
	switch left := f.left.Add(-1); {
	case left >= 0:
		return checkintest.Succeed
	case left == -1:
		return f.last
	}
	return checkintest.Lose
}

type fusedMemory struct {
	digest.Memory
	fuse *fuse
}

func (m fusedMemory) Apply(ctx context.Context, edit digest.Edit) error {
	switch m.fuse.fate() {
	case checkintest.Lose:
		return checkintest.ErrStore
	case checkintest.ApplyAndFail:
		return errors.Join(m.Memory.Apply(ctx, edit), checkintest.ErrStore)
	}
	return m.Memory.Apply(ctx, edit)
}

func inFile(t *testing.T, f *fuse) (path string, use setUp) {
	path = filepath.Join(t.TempDir(), "MEMORY.md")
	file := ok(mdmemory.New(mdmemory.Options{Path: path}))
	return path, func(_ *checkintest.Harness, opts *digest.Options) {
		opts.Memory = func(context.Context, string) (digest.Memory, error) { return fusedMemory{file, f}, nil }
	}
}

func inBothMemories(t *testing.T, test func(*testing.T, *world, *fuse)) {
	inStore, inMarkdown := &fuse{}, &fuse{}
	_, file := inFile(t, inMarkdown)
	run(t, func(t *testing.T, w *world) { test(t, w, inStore) })
	run(t, func(t *testing.T, w *world) { test(t, w, inMarkdown) }, file)
}

func (w *world) undoAll() {
	for _, change := range w.changes() {
		w.undo(change.ID)
	}
}

func TestAKillAtAnyStepLeavesEachChangeWholeOrAbsent(t *testing.T) {
	first := []string{"Likes tea", "Has a dog", "Likes tea", "Has a dog called Rex", "Lives in Porto"}
	for _, last := range []checkintest.Fate{checkintest.Lose, checkintest.ApplyAndFail} {
		for step, blown := int64(0), true; blown; step++ {
			blown = false
			inBothMemories(t, func(t *testing.T, w *world, f *fuse) {
				w.remember(first...)
				w.chat(user("I live in Ghent now"))
				w.model.answer(process.TidyUp, `{"merges":[`+merges("Has a dog, Rex", first[1], first[3])+
					`],"updates":[`+replaces(first[4], "Lives in Ghent", "I live in Ghent")+`]}`)
				w.Stop()
				f.last = last
				f.left.Store(step)
				f.lit.Store(true)
				w.Store.OnCommit(func(string, []store.Write) checkintest.Fate { return f.fate() })
				if tidied, err := w.me().Tidy(t.Context()); err == nil && len(tidied.Changes) == 3 {
					_, _ = w.me().Undo(t.Context(), tidied.Changes[1].ID)
				}
				blown = blown || f.left.Load() < 0
				f.lit.Store(false)
				w.Start()

				want := slices.Clone(first)
				for _, change := range w.changes() {
					if change.State == digest.Applied {
						want = slices.DeleteFunc(want, func(text string) bool { return slices.Contains(change.Before, text) })
						want = append(want, change.After)
					}
				}
				require.ElementsMatch(t, want, w.memories(), "step %d", step)
				w.undoAll()
				require.Equal(t, first, w.memories(), "step %d", step)
			})
			require.True(t, blown || step > 10, "the run ended after only %d steps", step)
		}
	}
}

func TestAnyChangesAndTheirUndosGiveBackTheFirstMemories(t *testing.T) {
	pool := []string{"Likes tea", "likes tea.", "Has a dog", "Has a dog called Rex", "Has 2 cats", "Has two cats", "Plays chess", "Lives in Porto"}
	cities := []string{"Ghent", "Oslo", "Leeds", "Porto"}
	for seed := range uint64(12) {
		inBothMemories(t, func(t *testing.T, w *world, _ *fuse) {
			random := rand.New(rand.NewPCG(seed, 5))
			for range 4 + random.IntN(12) {
				w.remember(pool[random.IntN(len(pool))])
			}
			first := w.items()
			for range 6 {
				now := w.memories()
				a, b, city := now[random.IntN(len(now))], now[random.IntN(len(now))], cities[random.IntN(len(cities))]
				switch random.IntN(4) {
				case 0:
					w.model.proposes(process.TidyUp, "merges", merges(a, a, b), merges("Has a dog, Rex", pool[2], pool[3]))
					w.tidy()
				case 1:
					w.learn("I work in "+city, "Works in "+city)
				case 2:
					w.model.proposes(process.Learning, "changes", replaces(a, "Lives in "+city, "I live in "+city))
					w.chat(user("I live in " + city))
				default:
					if changes := w.changes(); len(changes) > 0 {
						if _, err := w.me().Undo(t.Context(), changes[random.IntN(len(changes))].ID); err != nil {
							require.ErrorIs(t, err, digest.ErrConflict)
						}
					}
				}
			}
			w.undoAll()
			require.ElementsMatch(t, words(first), words(w.items()), "seed %d", seed)
		})
	}
}

func words(items []digest.Item) (list []string) {
	for _, item := range items {
		list = append(list, item.ID+" "+item.Text)
	}
	return list
}

func TestRivalUndosRestoreOnce(t *testing.T) {
	inBothMemories(t, func(t *testing.T, w *world, _ *fuse) {
		w.remember("Likes tea", "Likes tea")
		change := w.tidy().Changes[0]
		var rivals sync.WaitGroup
		for range 8 {
			rivals.Go(func() { w.undo(change.ID) })
		}
		rivals.Wait()
		assert.Len(t, w.memories(), 2)
		assert.Len(t, w.never(), 1)
	})
}

func TestAFileIsTidiedUnaskedAndRestoredByteForByte(t *testing.T) {
	path, file := inFile(t, &fuse{})
	const text = "# Memory\r\n\r\n* Likes tea\r\n* Plays\r\n  chess\r\n* Likes tea\r\n* Plays chess\r\n\r\nProse.\r\n\r\n## Ann\r\n- Likes tea"
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	run(t, func(t *testing.T, w *world) {
		assert.Contains(t, ok(w.me().PromptSection(t.Context(), 1000)), "- Ann: Likes tea")
		w.Advance(day)
		assert.Equal(t, strings.Replace(text, "* Likes tea\r\n* Plays\r\n  chess\r\n", "", 1), string(ok(os.ReadFile(path))))
		w.undoAll()
		assert.Equal(t, text, string(ok(os.ReadFile(path))))
	}, file)
}

func TestALineDeletedByHandIsNotAddedBackThatNight(t *testing.T) {
	path, file := inFile(t, &fuse{})
	run(t, func(t *testing.T, w *world) {
		w.learn("I live in Ghent", "Lives in Ghent")
		require.Equal(t, "- Lives in Ghent\n", string(ok(os.ReadFile(path))))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		w.model.proposes(process.TidyUp, "additions", adds("Lives in Ghent", "I live in Ghent"))
		w.Advance(20 * time.Hour)
		assert.Equal(t, 1, w.runs()[0].Refused)
		assert.Empty(t, w.memories())
	}, file)
}

func TestMemoriesComeInPages(t *testing.T) {
	inBothMemories(t, func(t *testing.T, w *world, _ *fuse) {
		for i := range 5 {
			w.remember(fmt.Sprint("Owns stamp ", i))
		}
		var paged []digest.Item
		paging := everything
		for paging.Limit = 2; len(paged) == 0 || paging.After != ""; {
			page := ok(w.me().Memories(t.Context(), paging))
			require.LessOrEqual(t, len(page.Items), 2)
			paged, paging.After = append(paged, page.Items...), page.Next
		}
		assert.Equal(t, w.items(), paged)
	})
}
