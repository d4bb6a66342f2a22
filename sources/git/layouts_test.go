package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources/git"
	"github.com/checkins/checkins/sources/sourcetest"
)

func (r repo) write(name, text string) {
	path := filepath.Join(r.dir, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o600))
}

func (r repo) clone(flags ...string) repo {
	clone := repo{r.t, r.t.TempDir()}
	clone.git(append(append([]string{"clone"}, flags...), ".")...)
	return clone
}

func TestLayouts(t *testing.T) {
	for name, arrange := range map[string]func(r repo) repo{
		"bare":    func(r repo) repo { return r.clone("--bare", r.dir) },
		"shallow": func(r repo) repo { return r.clone("--depth=2", "file://"+r.dir) },
		"borrowed twice": func(r repo) repo {
			return r.clone("--shared", r.clone("--shared", r.dir).dir)
		},
		"packed": func(r repo) repo { r.git("gc"); return r },
		"packed by maintenance": func(r repo) repo {
			r.git("maintenance", "run", "--task=loose-objects")
			r.git("prune-packed")
			return r
		},
		"linked worktree": func(r repo) repo {
			linked := repo{r.t, r.t.TempDir()}
			r.git("worktree", "add", "--detach", linked.dir, "main")
			return linked
		},
		"stray files": func(r repo) repo {
			for _, name := range []string{"refs/heads/main.lock", "refs/heads/crashed", "objects/pack/pack-" + strings.Repeat("a", 40) + ".pack"} {
				r.write(".git/"+name, "")
			}
			r.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/gone")
			return r
		},
		"linked folders": func(r repo) repo {
			linked := repo{r.t, r.t.TempDir()}
			linked.write(".git/HEAD", "ref: refs/heads/main\n")
			for _, name := range []string{".git/objects", ".git/refs"} {
				require.NoError(r.t, os.Symlink(filepath.Join(r.dir, name), filepath.Join(linked.dir, name)))
			}
			return linked
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.commit("main", lastYear(), "root")
			r.commit("main", time.Now().Add(time.Minute), "one", "two")
			look := (&sourcetest.Driver{Source: arrange(r).open(git.Options{})}).Look(t)
			require.Equal(t, []string{"one", "two"}, look.Titles())
			assert.Contains(t, look.Things[1].Text, "Files: two.txt")
		})
	}
}

func TestUnreadableFormatsAreNamed(t *testing.T) {
	sha256, reftable := repo{t, t.TempDir()}, newRepo(t)
	sha256.git("init", "--object-format=sha256")
	reftable.git("config", "extensions.refStorage", "reftable")
	for cause, r := range map[string]repo{"sha256": sha256, "reftable": reftable} {
		_, err := (&sourcetest.Driver{Source: r.open(git.Options{})}).Check(t.Context())
		assert.ErrorContains(t, err, cause)
	}
}

func TestBranchPatternsAreGits(t *testing.T) {
	r := newRepo(t)
	for i, branch := range []string{"main", "release/1", "release/2/fix"} {
		r.commit(branch, time.Now().Add(time.Minute), fmt.Sprint(i))
	}
	for _, pattern := range []string{"release", "release/", "release/*", "release/**", "**/fix", "*", "[!r]*"} {
		want := strings.Fields(r.git("for-each-ref", "--format=%(subject)", "refs/heads/"+pattern))
		d := &sourcetest.Driver{Source: r.open(git.Options{Branches: []string{pattern}})}
		assert.ElementsMatch(t, want, d.Look(t).Titles(), pattern)
	}
}

func TestRebaseOverAnEditOfTheSameFile(t *testing.T) {
	r := newRepo(t)
	edit := func(subject, text string) {
		r.write("list.txt", text)
		r.git("add", ".")
		r.git("commit", "--message", subject)
	}
	d := r.watch(git.Options{})
	edit("root", "a\nb\nc\nd\ne\n")
	r.git("checkout", "-b", "topic")
	edit("topic", "a\nb\nc\nd\nE\n")
	require.Len(t, d.Look(t).Things, 2)

	r.git("checkout", "main")
	edit("upstream", "new\na\nb\nc\nd\ne\n")
	r.git("rebase", "main", "topic")
	assert.Equal(t, []string{"upstream"}, d.Look(t).Titles())
}

func TestLegacyEncoding(t *testing.T) {
	r := newRepo(t)
	d := r.watch(git.Options{})
	r.run("M\xe4rz", "-c", "i18n.commitEncoding=ISO-8859-1", "commit", "--allow-empty", "--file=-")
	assert.Equal(t, []string{"März"}, d.Look(t).Titles())
}

func TestNewCommitLeavesOldHistoryUnread(t *testing.T) {
	r := newRepo(t)
	r.commit("main", lastYear(), numbered(30)...)
	d := r.watch(git.Options{})
	r.commit("main", time.Now(), "new")
	hash := r.git("rev-parse", "main~20")
	object := filepath.Join(".git/objects", hash[:2], hash[2:])
	require.NoError(t, os.Remove(filepath.Join(r.dir, object)))
	r.write(object, "reading this would fail")
	assert.Equal(t, []string{"new"}, d.Look(t).Titles())
}

func BenchmarkOneNewCommit(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n, " commits"), func(b *testing.B) {
			r := newRepo(b)
			r.commit("main", lastYear(), numbered(n)...)
			d := r.watch(git.Options{})
			r.commit("main", time.Now(), "new")
			for b.Loop() {
				page, err := d.Check(b.Context())
				require.NoError(b, err)
				require.Len(b, page.Things, 1)
			}
		})
	}
}
