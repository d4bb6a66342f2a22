package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
	"github.com/go-git/go-git/v5/storage/memory"
)

// tips returns the commits of the given branches, or of all if none is given, sorted.
func (r *repository) tips(branches []string) ([]string, error) {
	refs, err := dotgit.New(newFolder(r.dir, isNoReference)).Refs()
	if err != nil {
		return nil, fmt.Errorf("reading the branches: %w", err)
	}
	byName := memory.ReferenceStorage{}
	for _, ref := range refs {
		byName[ref.Name()] = ref
	}
	var tips []string
	for name := range byName {
		if !watched(name, branches) {
			continue
		}
		// Like git, pass over a reference that leads nowhere.
		if ref, err := storer.ResolveReference(byName, name); err == nil && !ref.Hash().IsZero() {
			tips = append(tips, ref.Hash().String())
		}
	}
	if len(branches) > 0 && len(tips) == 0 {
		return nil, errors.New("the repository has none of the branches to watch")
	}
	slices.Sort(tips)
	return slices.Compact(tips), nil
}

// isNoReference picks the files among references that git passes over and go-git does not.
func isNoReference(file fs.FileInfo) bool {
	return strings.HasSuffix(file.Name(), ".lock") || strings.HasPrefix(file.Name(), ".") || file.Mode().IsRegular() && file.Size() == 0
}

func watched(name plumbing.ReferenceName, branches []string) bool {
	if len(branches) == 0 {
		return name.IsBranch() || name.IsRemote()
	}
	for _, branch := range branches {
		for _, place := range []string{"refs/heads/", "refs/remotes/", "refs/remotes/*/"} {
			pattern := place + branch
			if strings.HasPrefix(name.String(), strings.TrimSuffix(pattern, "/")+"/") ||
				matches(strings.Split(strings.ReplaceAll(pattern, "[!", "[^"), "/"), strings.Split(name.String(), "/")) {
				return true
			}
		}
	}
	return false
}

// matches compares the parts of a name with those of a pattern, where "**" stands for any number of parts.
func matches(pattern, name []string) bool {
	if len(pattern) == 0 || len(name) == 0 {
		return len(pattern) == len(name)
	}
	if pattern[0] == "**" {
		return len(pattern) == 1 || matches(pattern[1:], name) || matches(pattern, name[1:])
	}
	ok, _ := path.Match(pattern[0], name[0])
	return ok && matches(pattern[1:], name[1:])
}
