package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/checkins/checkins/internal/ids"
)

const (
	// maxDiffBytes is the size past which a file is compared whole, as a binary one is.
	maxDiffBytes = 1 << 20
	// maxDiffTime is how long the smallest diff of one file is looked for before a rougher one will do.
	maxDiffTime = 2 * time.Second
)

// changes lists the files that a commit changes and digests its patch. A merge has neither.
// The files come with the error when only their contents cannot be read.
func (r *repository) changes(ctx context.Context, c *object.Commit) (files []string, patch string, err error) {
	if c.NumParents() > 1 {
		return nil, "", nil
	}
	changes, err := diffWithParent(ctx, c)
	if err != nil {
		return nil, "", err
	}
	slices.SortFunc(changes, func(a, b *object.Change) int { return cmp.Compare(pathOf(a), pathOf(b)) })
	for _, change := range changes {
		files = append(files, strings.ToValidUTF8(pathOf(change), "\uFFFD"))
	}
	var parts []string
	for _, change := range changes {
		edit, err := r.edit(change.From.TreeEntry, change.To.TreeEntry)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return files, "", err
		}
		parts = append(parts, pathOf(change), edit)
		if from, to := change.From.TreeEntry.Mode, change.To.TreeEntry.Mode; from != to {
			parts = append(parts, from.String(), to.String())
		}
	}
	return files, ids.Hash(parts...), nil
}

func pathOf(change *object.Change) string { return cmp.Or(change.To.Name, change.From.Name) }

func diffWithParent(ctx context.Context, c *object.Commit) (object.Changes, error) {
	var before *object.Tree
	if c.NumParents() == 1 {
		parent, err := c.Parent(0)
		if err != nil {
			return nil, err
		}
		if before, err = parent.Tree(); err != nil {
			return nil, err
		}
	}
	after, err := c.Tree()
	if err != nil {
		return nil, err
	}
	return object.DiffTreeContext(ctx, before, after)
}

// edit digests the lines that a file loses and gains. Like git's patch id, it leaves out their places and white space.
func (r *repository) edit(from, to object.TreeEntry) (string, error) {
	before, errBefore := r.text(from)
	after, errAfter := r.text(to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return "", err
	}
	var parts []string
	for _, hunk := range diff.DoWithTimeout(before, after, maxDiffTime) {
		if hunk.Type != diffmatchpatch.DiffEqual {
			parts = append(parts, hunk.Type.String(), strings.Join(strings.Fields(hunk.Text), ""))
		}
	}
	return ids.Hash(parts...), nil
}

// text returns a file's contents. Its hash stands in for a submodule and for a large or binary file.
func (r *repository) text(entry object.TreeEntry) (string, error) {
	if entry.Hash.IsZero() {
		return "", nil
	}
	if !entry.Mode.IsFile() {
		return entry.Hash.String(), nil
	}
	blob, err := object.GetBlob(r.objects, entry.Hash)
	if err != nil || blob.Size > maxDiffBytes {
		return entry.Hash.String(), err
	}
	text, err := object.NewFile(entry.Name, entry.Mode, blob).Contents()
	if strings.ContainsRune(text, 0) {
		return entry.Hash.String(), err
	}
	return text, err
}
