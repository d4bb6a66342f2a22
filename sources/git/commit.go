package git

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/checkins/checkins/internal/ids"
)

// stamp is a commit's hash and dates.
type stamp struct {
	hash                string
	authored, committed time.Time
}

const stampFields = 3

// parseStamp reads rev-list's "commit <hash>" line and two times. Git leaves a damaged time empty.
func parseStamp(fields []string) stamp {
	authored, _ := strconv.ParseInt(fields[1], 10, 64)
	committed, _ := strconv.ParseInt(fields[2], 10, 64)
	hash := strings.TrimPrefix(strings.TrimSpace(fields[0]), "commit ")
	return stamp{hash, time.Unix(authored, 0).UTC(), time.Unix(committed, 0).UTC()}
}

type commit struct {
	stamp
	author, message string
	files           []string
	// patch is git's patch id, which a rebase leaves the same.
	patch string
}

func (c commit) id() string {
	return ids.Hash(c.author, strconv.FormatInt(c.authored.Unix(), 10), c.message, c.patch)
}

// commits reads those of the commits that still exist, in the order given.
func (r repository) commits(ctx context.Context, hashes []string) ([]commit, error) {
	out, err := r.output(ctx, hashes, "rev-list", "--no-walk=unsorted", "--ignore-missing", "--format=%x00%at%x00%ct%x00%an <%ae>%x00%B%x00")
	if err != nil {
		return nil, err
	}
	const commitFields = stampFields + 2
	var commits []commit
	var found []string
	for fields := range slices.Chunk(strings.Split(strings.ToValidUTF8(out, "\uFFFD"), "\x00"), commitFields) {
		if len(fields) == commitFields {
			c := commit{stamp: parseStamp(fields), author: fields[3], message: strings.TrimSpace(fields[4])}
			commits, found = append(commits, c), append(found, c.hash)
		}
	}
	if len(commits) == 0 {
		return nil, nil
	}
	// A partial clone may lack the trees and contents. Its commits are still news,
	// with no list of files or known by their hashes alone.
	files, _ := r.files(ctx, found)
	patches, err := r.patchIDs(ctx, found)
	for i, hash := range found {
		if commits[i].files, commits[i].patch = files[hash], patches[hash]; err != nil {
			commits[i].patch = hash
		}
	}
	return commits, ctx.Err()
}

func (r repository) files(ctx context.Context, hashes []string) (map[string][]string, error) {
	out, err := r.output(ctx, hashes, "diff-tree", "-r", "--root", "--name-only", "-z")
	files := make(map[string][]string, len(hashes))
	for _, hash := range hashes {
		files[hash] = nil
	}
	var current string
	for field := range strings.SplitSeq(strings.ToValidUTF8(out, "\uFFFD"), "\x00") {
		if _, isCommit := files[field]; isCommit {
			current = field
		} else if field != "" {
			files[current] = append(files[current], field)
		}
	}
	return files, err
}

// patchIDs streams the commits' patches, without context lines, from one git to another.
func (r repository) patchIDs(ctx context.Context, hashes []string) (map[string]string, error) {
	patches, sink := io.Pipe()
	var out strings.Builder
	var group errgroup.Group
	group.Go(func() error {
		defer sink.Close()
		return r.pipe(ctx, lines(hashes), sink, "diff-tree", "--stdin", "--root", "-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv")
	})
	group.Go(func() error {
		defer patches.Close()
		return r.pipe(ctx, patches, &out, "patch-id", "--stable")
	})
	err := group.Wait()
	byHash := map[string]string{}
	for line := range strings.Lines(out.String()) {
		id, hash, _ := strings.Cut(strings.TrimSpace(line), " ")
		byHash[hash] = id
	}
	return byHash, err
}
