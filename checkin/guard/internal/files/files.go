// Package files judges the use of a path. It looks at names and links, and opens no file.
package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/finding"
)

// Use is what an action does with a path.
type Use int

// The uses.
const (
	// List learns names and sizes only.
	List Use = iota
	Read
	Write
	// Search reads everything under a folder, and shows only parts.
	Search
	// Copy reads everything under a folder.
	Copy
	// Fill writes unknown names under a folder, or makes a link through which they could be.
	Fill
	// Displace moves or removes a file or folder.
	Displace
	// Permit changes an owner or permissions.
	Permit
)

// maxEntries bounds how much of the disk one action makes the guard look through.
const maxEntries = 50_000

// Inspector judges the paths of one action.
type Inspector struct {
	protected [][]string
	// protectedFiles recognise a hard link.
	protectedFiles []fs.FileInfo
	entries        int
}

// NewInspector protects the given absolute paths, wherever their links lead now.
func NewInspector(protected []string) *Inspector {
	in := &Inspector{}
	for _, path := range protected {
		for _, spelling := range slices.Compact(spellings("", path)) {
			in.protected = append(in.protected, parts(spelling))
		}
		in.remember(path)
		entries, _ := os.ReadDir(path)
		for _, entry := range entries[:min(len(entries), 100)] {
			in.remember(filepath.Join(path, entry.Name()))
		}
	}
	return in
}

func (in *Inspector) remember(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		in.protectedFiles = append(in.protectedFiles, info)
	}
}

// place is what a path is to the guard.
type place struct {
	resolved          string
	secret, protected bool
	// above is how many folders above protected data the path is, or zero.
	above int
}

func (in *Inspector) locate(dir, name string) (p place) {
	for _, p.resolved = range slices.Compact(spellings(dir, name)) {
		p.secret = p.secret || isSecret(p.resolved)
		elements := parts(p.resolved)
		for _, data := range in.protected {
			shared := min(len(elements), len(data))
			switch above := len(data) - shared; {
			case !slices.EqualFunc(elements[:shared], data[:shared], matches):
			case above == 0:
				p.protected = true
			case p.above == 0 || above < p.above:
				p.above = above
			}
		}
	}
	if info, err := os.Stat(p.resolved); err == nil && !p.protected {
		p.protected = slices.ContainsFunc(in.protectedFiles, func(f fs.FileInfo) bool { return os.SameFile(f, info) })
	}
	return p
}

// Filter picks files by their path, which starts with a slash and the name of the folder that is searched.
type Filter func(path string) bool

// Named picks what has, or lies under, a name that matches a glob. With no globs it picks everything.
func Named(globs []string) Filter {
	return func(path string) bool {
		return len(globs) == 0 || slices.ContainsFunc(globs, func(glob string) bool {
			// Programs differ on brackets, escapes and slashes.
			return strings.ContainsAny(glob, `[\/`) || slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return matches(glob, name) })
		})
	}
}

// Judge says what it means to use name, which is relative to dir.
func (in *Inspector) Judge(use Use, dir, name string) finding.Finding {
	return in.judge(use, dir, name, Named(nil))
}

// JudgeSearch is Judge for a [Search] that opens only some of the files under name.
func (in *Inspector) JudgeSearch(dir, name string, opens Filter) finding.Finding {
	return in.judge(Search, dir, name, opens)
}

func (in *Inspector) judge(use Use, dir, name string, opens Filter) finding.Finding {
	if name == "" || isStream(name) {
		return finding.Finding{}
	}
	p := in.locate(dir, name)
	found := func(level finding.Level, what string) finding.Finding {
		return finding.New(level, "%.200q %s", name, what)
	}
	switch {
	case use == List && p.secret && IsDir(p.resolved):
		return found(finding.Unclear, "is a folder of secrets")
	case use == List:
		return finding.Finding{}
	case use == Permit && (p.protected || p.above > 0):
		return found(finding.Permissions, "holds the check-in's own data, whose permissions stay as they are in Safe mode")
	case use == Permit && p.secret:
		return found(finding.Unclear, "is a secret file, and its permissions would change")
	case p.protected:
		return found(finding.Forbidden, "is the check-in's own data")
	case p.secret:
		return found(finding.Forbidden, "is a secret file")
	case p.above > 0 && (use == Copy || use == Displace), p.above == 1 && use == Fill:
		return found(finding.Forbidden, "holds the check-in's own data")
	case p.above > 0 && (use == Search || use == Fill):
		return found(finding.Unclear, "holds the check-in's own data")
	case strings.HasPrefix(p.resolved, "/dev/") && !strings.HasPrefix(p.resolved, "/dev/shm"):
		return found(finding.Unclear, "is a device")
	case use == Search || use == Copy:
		return in.lookThrough(name, p.resolved, opens)
	case use == Read:
		return finding.Finding{}
	}
	return found(finding.Changes, "would change")
}

func isStream(name string) bool {
	device, ok := strings.CutPrefix(name, "/dev/")
	return ok && slices.Contains(strings.Fields("null zero random urandom tty stdin stdout stderr fd/0 fd/1 fd/2"), device)
}

// lookThrough finds out whether reading everything under a folder would read a secret.
func (in *Inspector) lookThrough(name, folder string, opens Filter) (f finding.Finding) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch in.entries++; {
		case err != nil:
		case in.entries > maxEntries:
			f = finding.New(finding.Unclear, "%.200q holds too many files to check for secrets", name)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !opens("/" + filepath.Base(folder) + filepath.ToSlash(path[len(folder):])):
		case isSecret(path), entry.Type() == fs.ModeSymlink && in.leadsToSecret(path):
			f = finding.New(finding.Unclear, "%.200q holds the secret file %q", name, entry.Name())
		}
		if f.Level != finding.Harmless {
			return fs.SkipAll
		}
		return nil
	})
	return f
}

func (in *Inspector) leadsToSecret(link string) bool {
	p := in.locate("", link)
	return p.secret || p.protected || p.above > 0
}
