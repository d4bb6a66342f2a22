package git_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/git"
	"github.com/checkins/checkins/sources/sourcetest"
)

func TestMain(m *testing.M) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CHECKINS_SERVICES") == "" {
		fmt.Println("skipped: git is not installed")
		return
	}
	m.Run()
}

type repo struct {
	t   testing.TB
	dir string
}

func newRepo(t testing.TB) repo {
	r := repo{t, t.TempDir()}
	r.git("init", "--initial-branch=main", "--template=")
	return r
}

func (r repo) run(stdin string, args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Ana", "-c", "user.email=ana@example.com"}, args...)...)
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(stdin)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

func (r repo) git(args ...string) string { return r.run("", args...) }

// commit adds one commit for each subject to a branch, each with a file of its own.
func (r repo) commit(branch string, at time.Time, subjects ...string) {
	var stream strings.Builder
	for i, subject := range subjects {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Ana <ana@example.com> %d +0000\ndata %d\n%s\n", branch, at.Unix(), len(subject), subject)
		if _, err := os.Stat(filepath.Join(r.dir, ".git/refs/heads", branch)); err == nil && i == 0 {
			fmt.Fprintf(&stream, "from refs/heads/%s^0\n", branch)
		}
		fmt.Fprintf(&stream, "M 644 inline %.9s.txt\ndata %d\n%[1]s\n", subject, len(subject))
	}
	r.run(stream.String(), "fast-import", "--quiet")
}

func (r repo) open(opts git.Options) sources.TriggerSource {
	opts.Dir = r.dir
	source, err := git.New(opts)
	require.NoError(r.t, err)
	return source
}

// watch returns a driver whose first look found nothing.
func (r repo) watch(opts git.Options) *sourcetest.Driver {
	d := &sourcetest.Driver{Source: r.open(opts)}
	require.Empty(r.t, d.Look(r.t).Things)
	return d
}

func lastYear() time.Time { return time.Now().AddDate(-1, 0, 0) }

func numbered(n int) []string {
	subjects := make([]string, n)
	for i := range subjects {
		subjects[i] = fmt.Sprintf("commit %05d", i)
	}
	return subjects
}

func TestContract(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		r := newRepo(t)
		return sourcetest.Fixture{
			Open: func() sources.TriggerSource { return r.open(git.Options{}) },
			Add:  func(marker string, now time.Time) { r.commit("main", now, marker) },
		}
	})
}

func TestDescribesACommit(t *testing.T) {
	r := newRepo(t)
	d := r.watch(git.Options{CommitURL: "https://forge.example/app/commit/"})
	r.commit("main", time.Now(), "Fix März!\n\nIt crashed.")
	things, hash := d.Look(t).Things, r.git("rev-parse", "main")
	require.Len(t, things, 1)
	assert.Equal(t, "Ana <ana@example.com>", things[0].From)
	assert.Equal(t, "Fix März!", things[0].Title)
	assert.Equal(t, "Commit "+hash[:10]+" in "+filepath.Base(r.dir)+".\nIt crashed.\nFiles: Fix März!.txt", things[0].Text)
	assert.Equal(t, "https://forge.example/app/commit/"+hash, things[0].Link)
}

func TestBacklogComesInOrderWithWhatArrivesMeanwhile(t *testing.T) {
	r := newRepo(t)
	d := r.watch(git.Options{})
	r.commit("main", time.Now(), numbered(650)...)
	page, err := d.Check(t.Context())
	require.NoError(t, err)
	first := d.Apply(page).Titles()
	r.commit("main", time.Now(), "late")
	assert.Equal(t, append(numbered(650), "late"), append(first, d.Look(t).Titles()...))

	reads := d.RecordReads()
	assert.Empty(t, d.Look(t).Things)
	assert.Equal(t, reads, d.RecordReads())
}

func TestOldCommitPushedNowIsNews(t *testing.T) {
	r := newRepo(t)
	r.commit("main", lastYear(), "root")
	d := r.watch(git.Options{})
	r.commit("main", lastYear(), "written offline")
	assert.Equal(t, []string{"written offline"}, d.Look(t).Titles())
}

func TestRebaseRepeatsNothing(t *testing.T) {
	r := newRepo(t)
	r.commit("main", lastYear(), "root")
	r.git("branch", "topic", "main")
	r.commit("topic", lastYear(), "before the watch")
	d := r.watch(git.Options{})
	r.commit("topic", time.Now(), "told")
	require.Equal(t, []string{"told"}, d.Look(t).Titles())

	d.Advance(2 * sources.SeenFor)
	r.commit("main", time.Now(), "upstream")
	r.git("checkout", "--force", "topic")
	r.git("rebase", "main")
	assert.Equal(t, []string{"upstream"}, d.Look(t).Titles())

	require.NoError(t, os.WriteFile(filepath.Join(r.dir, "told.txt"), []byte("changed"), 0o600))
	r.git("commit", "--all", "--amend", "--no-edit")
	assert.Equal(t, []string{"told"}, d.Look(t).Titles(), "an amended patch is news")
}

func TestSurvivesAForcePushWhoseOldTipIsPruned(t *testing.T) {
	r := newRepo(t)
	r.commit("main", lastYear(), "root")
	d := r.watch(git.Options{})
	r.commit("main", time.Now(), "kept", "dropped")
	require.Len(t, d.Look(t).Things, 2)

	d.Advance(2 * sources.SeenFor)
	r.git("update-ref", "refs/heads/main", "main~1")
	r.commit("main", time.Now(), "replacement")
	r.git("reflog", "expire", "--expire=now", "--all")
	r.git("gc", "--prune=now")
	assert.Equal(t, []string{"replacement"}, d.Look(t).Titles())
}

func TestBranchesAndBareClones(t *testing.T) {
	origin := newRepo(t)
	origin.commit("main", lastYear(), "root")
	mirror, partial := repo{t, t.TempDir()}, repo{t, t.TempDir()}
	origin.git("config", "uploadpack.allowFilter", "true")
	mirror.git("clone", "--mirror", origin.dir, ".")
	partial.git("clone", "--filter=blob:none", "--no-checkout", "file://"+origin.dir, ".")
	opts := git.Options{Branches: []string{"main", "release/*"}}
	drivers := map[repo]*sourcetest.Driver{mirror: mirror.watch(opts), partial: partial.watch(opts)}

	for _, branch := range []string{"main", "release/1", "topic"} {
		origin.commit(branch, time.Now(), strings.ReplaceAll(branch, "/", " "))
	}
	for clone, d := range drivers {
		clone.git("fetch")
		objects := clone.git("count-objects", "-v")
		assert.ElementsMatch(t, []string{"main", "release 1"}, d.Look(t).Titles())
		assert.Equal(t, objects, clone.git("count-objects", "-v"), "the source fetched")
	}
}

func TestRepositoryCannotRunPrograms(t *testing.T) {
	r := newRepo(t)
	r.commit("main", time.Now(), "hello")
	r.git("checkout", "--force", "main")
	require.NoError(t, os.WriteFile(filepath.Join(r.dir, ".gitattributes"), []byte("* diff=x filter=x"), 0o600))
	mark := filepath.Join(t.TempDir(), "ran")
	for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.x.command", "diff.x.textconv", "filter.x.clean"} {
		r.git("config", key, "touch "+mark+" #")
	}
	assert.Len(t, (&sourcetest.Driver{Source: r.open(git.Options{})}).Look(t).Things, 1)
	assert.NoFileExists(t, mark)
}

func TestMistakesAreNamed(t *testing.T) {
	r := newRepo(t)
	r.commit("main", time.Now(), "hello")
	for cause, source := range map[string]sources.TriggerSource{
		"not a git repository": repo{t, filepath.Join(r.dir, "inner")}.open(git.Options{}),
		"none of the branches": r.open(git.Options{Branches: []string{"mian"}}),
	} {
		_, err := (&sourcetest.Driver{Source: source}).Check(t.Context())
		assert.ErrorContains(t, err, cause)
	}
	_, err := git.New(git.Options{Dir: "https://token@forge.example/app.git"})
	assert.EqualError(t, err, "git: Dir is an address; clone the repository and give its folder")
}

func BenchmarkQuietPoll(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n, " commits"), func(b *testing.B) {
			r := newRepo(b)
			r.commit("main", lastYear(), numbered(n)...)
			d := r.watch(git.Options{})
			for b.Loop() {
				d.Look(b)
			}
		})
	}
}
