package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/checkins/checkins/internal/ids"
)

// stamp is a commit's hash and dates.
type stamp struct {
	hash                string
	authored, committed time.Time
}

// stampOf reads a damaged date as the start of 1970.
func stampOf(c *object.Commit) stamp {
	date := func(s object.Signature) time.Time { return time.Unix(max(s.When.Unix(), 0), 0).UTC() }
	return stamp{c.Hash.String(), date(c.Author), date(c.Committer)}
}

type commit struct {
	stamp
	author, message string
	files           []string
	// patch digests the changes, which a rebase leaves the same.
	patch string
}

func (c commit) id() string {
	return ids.Hash(c.author, strconv.FormatInt(c.authored.Unix(), 10), c.message, c.patch)
}

// read returns the commit that a hash names, directly or through a tag.
func (r *repository) read(hash string) (*object.Commit, error) {
	found, err := object.GetObject(r.objects, plumbing.NewHash(hash))
	if err != nil {
		return nil, fmt.Errorf("reading commit %s: %w", hash, err)
	}
	switch found := found.(type) {
	case *object.Commit:
		if r.shallow[hash] {
			found.ParentHashes = nil
		}
		return found, nil
	case *object.Tag:
		return r.read(found.Target.String())
	default:
		return nil, fmt.Errorf("%s is a %s, not a commit", hash, found.Type())
	}
}

// existing leaves out the commits that have been pruned.
func (r *repository) existing(hashes []string) (kept []string, err error) {
	for _, hash := range hashes {
		if _, err := r.read(hash); err == nil {
			kept = append(kept, hash)
		} else if !isMissing(err) {
			return nil, err
		}
	}
	return kept, nil
}

// commits reads those of the commits that still exist, in the order given.
func (r *repository) commits(ctx context.Context, hashes []string) ([]commit, error) {
	var commits []commit
	for _, hash := range hashes {
		c, err := r.read(hash)
		if isMissing(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		files, patch, err := r.changes(ctx, c)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			// A partial clone may lack the trees and contents. Its commits are still news, known by their hashes alone.
			patch = hash
		}
		author, message := toUTF8(c.Author.String(), c.Encoding), strings.TrimSpace(toUTF8(c.Message, c.Encoding))
		commits = append(commits, commit{stampOf(c), author, message, files, patch})
	}
	return commits, nil
}

func toUTF8(text string, charset object.MessageEncoding) string {
	if encoding, err := htmlindex.Get(string(charset)); err == nil {
		if decoded, err := encoding.NewDecoder().String(text); err == nil {
			return decoded
		}
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
