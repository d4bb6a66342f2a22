package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	separator = string(filepath.Separator)
	maxLinks  = 40
	// maxPathBytes is the system's own limit; anything longer is text, not a path.
	maxPathBytes = 4096
)

// Join makes name absolute without cleaning it, because ".." after a link leads
// to the parent of the link's target.
func Join(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return dir + separator + name
}

// Resolve follows every link in name, also one whose target does not exist yet.
func Resolve(dir, name string) string {
	all := spellings(dir, name)
	return all[len(all)-1]
}

// spellings lists the names that a path goes by: as written, after each link, and last as resolved.
func spellings(dir, name string) []string {
	full := Join(dir, name)
	all := []string{filepath.Clean(full)}
	if len(name) > maxPathBytes {
		return all
	}
	done, todo := root(full)
	for links := 0; len(todo) > 0; {
		next := filepath.Join(done, todo[0])
		todo = todo[1:]
		target, err := readLink(dir, next)
		if errors.Is(err, fs.ErrNotExist) && !slices.Contains(todo, "..") {
			return append(all, filepath.Join(next, filepath.Join(todo...)))
		}
		if err != nil || links == maxLinks {
			done = next
			continue
		}
		links++
		var ahead []string
		done, ahead = root(Join(done, target))
		todo = slices.Concat(ahead, todo)
		if !slices.Contains(todo, "..") {
			all = append(all, filepath.Join(done, filepath.Join(todo...)))
		}
	}
	return append(all, done)
}

func root(path string) (string, []string) {
	volume := filepath.VolumeName(path)
	return volume + separator, strings.Split(filepath.ToSlash(path[len(volume):]), "/")
}

// readLink gives /proc/self/cwd the meaning that it has for the command, not for this process.
func readLink(dir, path string) (string, error) {
	if strings.HasPrefix(path, "/proc/"+strconv.Itoa(os.Getpid())+"/") && filepath.Base(path) == "cwd" {
		return dir, nil
	}
	return os.Readlink(path)
}

// parts splits a clean path, in lower case because many file systems ignore case.
func parts(path string) []string {
	return strings.FieldsFunc(strings.ToLower(filepath.ToSlash(path)), func(r rune) bool { return r == '/' })
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
