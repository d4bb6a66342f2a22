package git_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/sources/git"
)

// Branches move about a history with merges, commits of the same second and wrong clocks.
func TestGainsWhatGitLists(t *testing.T) {
	const commits = 60
	for seed := range uint64(10) {
		random, r := rand.New(rand.NewPCG(seed, 0)), newRepo(t)
		var stream strings.Builder
		for i := 1; i <= commits; i++ {
			at := lastYear().Unix() + int64(i/4-random.IntN(3))
			fmt.Fprintf(&stream, "commit refs/tags/c%d\nmark :%[1]d\ncommitter Ana <ana@example.com> %d +0000\ndata 2\n%02[1]d\n", i, at)
			for _, link := range []string{"from", "merge"}[:min(i-1, 1+random.IntN(2))] {
				fmt.Fprintf(&stream, "%s :%d\n", link, i-1-random.IntN(min(i-1, 6)))
			}
		}
		r.run(stream.String(), "fast-import", "--quiet")
		move := func(among int) {
			for _, branch := range []string{"a", "b"} {
				r.git("branch", "--force", branch, fmt.Sprint("c", 1+random.IntN(among)))
			}
		}
		move(commits / 2)
		before := r.git("rev-parse", "--branches")
		d := r.watch(git.Options{})
		move(commits)
		want := r.git(append([]string{"log", "--format=%s", "--branches", "--not"}, strings.Fields(before)...)...)
		assert.ElementsMatch(t, strings.Fields(want), d.Look(t).Titles(), "seed %d", seed)
	}
}
