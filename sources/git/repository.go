package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// repository runs git's plumbing commands, which start no hook, pager, signature
// check or diff driver, whatever the repository's own configuration says.
type repository struct {
	program, dir string
	refs         []string
	// named says that refs come from Options.Branches, so that matching none is a mistake.
	named bool
}

// pipe runs git from in to out.
func (r repository) pipe(ctx context.Context, in io.Reader, out io.Writer, args ...string) error {
	// Naming the repository keeps git from finding another one further up.
	gitDir := filepath.Join(r.dir, ".git")
	if _, err := os.Stat(gitDir); err != nil {
		gitDir = r.dir
	}
	cmd := exec.CommandContext(ctx, r.program, slices.Concat([]string{
		"--git-dir", gitDir, "--no-pager", "--no-replace-objects", "--no-optional-locks",
		"-c", "core.fsmonitor=false", "-c", "core.bigFileThreshold=1m", "-c", "i18n.logOutputEncoding=UTF-8",
	}, args)...)
	// With no protocol allowed, a partial clone cannot fetch what it lacks.
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &stderr
	if err := cmd.Run(); err != nil {
		said := strings.TrimSpace(stderr.String())
		said = said[strings.LastIndexByte(said, '\n')+1:]
		return cmp.Or(ctx.Err(), fmt.Errorf("git %s: %.300s (%w)", args[0], said, err))
	}
	return nil
}

func lines(words []string) io.Reader { return strings.NewReader(strings.Join(words, "\n") + "\n") }

// output runs git with revisions on its standard input. With none, there is no output.
func (r repository) output(ctx context.Context, revisions []string, args ...string) (string, error) {
	if len(revisions) == 0 {
		return "", nil
	}
	var out strings.Builder
	err := r.pipe(ctx, lines(revisions), &out, append(args, "--stdin")...)
	return out.String(), err
}

// tips returns the watched branches' commits, sorted.
func (r repository) tips(ctx context.Context) ([]string, error) {
	var out strings.Builder
	if err := r.pipe(ctx, nil, &out, append([]string{"for-each-ref", "--format=%(objectname)"}, r.refs...)...); err != nil {
		return nil, err
	}
	tips := strings.Fields(out.String())
	if r.named && len(tips) == 0 {
		return nil, errors.New("the repository has none of the branches to watch")
	}
	slices.Sort(tips)
	return slices.Compact(tips), nil
}

// existing leaves out the commits that have been pruned.
func (r repository) existing(ctx context.Context, hashes []string) ([]string, error) {
	out, err := r.output(ctx, hashes, "rev-list", "--no-walk", "--ignore-missing")
	return strings.Fields(out), err
}

func maxAge(since time.Time) string {
	return "--max-age=" + strconv.FormatInt(max(since.Unix(), 0), 10)
}

// between lists the commits behind to and not behind from, oldest first, back to since if that is set.
func (r repository) between(ctx context.Context, from, to []string, since time.Time) ([]string, error) {
	revisions := slices.Clone(to)
	for _, hash := range from {
		revisions = append(revisions, "^"+hash)
	}
	out, err := r.output(ctx, revisions, "rev-list", "--reverse", maxAge(since))
	return strings.Fields(out), err
}

// stampsSince lists the commits behind tips back to since, newest first.
func (r repository) stampsSince(ctx context.Context, tips []string, since time.Time) ([]stamp, error) {
	out, err := r.output(ctx, tips, "rev-list", "--ignore-missing", "--format=%x00%at%x00%ct%x00", maxAge(since))
	var stamps []stamp
	for fields := range slices.Chunk(strings.Split(out, "\x00"), stampFields) {
		if len(fields) == stampFields {
			stamps = append(stamps, parseStamp(fields))
		}
	}
	return stamps, err
}
