package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// repository is a repository opened for one call, so that nothing it caches outlasts a fetch or a repack.
type repository struct {
	// dir holds the references and objects.
	dir     string
	objects *objects
	// shallow holds the commits whose parents a shallow clone left out.
	shallow map[string]bool
}

func openRepository(top string) (*repository, error) {
	dir, err := commonDir(top)
	if err != nil {
		return nil, fmt.Errorf("%s is not a git repository: %w", top, err)
	}
	if err := checkFormat(dir); err != nil {
		return nil, err
	}
	cut, err := readLines(filepath.Join(dir, "shallow"))
	if err != nil {
		return nil, err
	}
	r := &repository{dir: dir, shallow: map[string]bool{}}
	for _, hash := range cut {
		r.shallow[hash] = true
	}
	r.objects, err = openObjects(filepath.Join(dir, "objects"))
	return r, err
}

func (r *repository) close() { r.objects.close() }

// commonDir finds the folder that all working trees of a repository share. It never looks further up than top.
func commonDir(top string) (string, error) {
	dir := filepath.Join(top, ".git")
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		dir = top
	case !info.IsDir():
		if dir, err = follow(top, ".git", "gitdir: "); err != nil {
			return "", err
		}
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil {
		return "", err
	}
	return follow(dir, "commondir", "")
}

// follow returns the folder that a file in dir points to, or dir if there is no such file.
func follow(dir, file, prefix string) (string, error) {
	lines, err := readLines(filepath.Join(dir, file))
	if err != nil || len(lines) == 0 {
		return dir, err
	}
	return resolve(dir, strings.TrimPrefix(lines[0], prefix))
}

// resolve does not use filepath.Join, which would apply ".." before following links.
func resolve(dir, path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

// readLines treats a missing file as an empty one.
func readLines(path string) ([]string, error) {
	data, err := os.ReadFile(filepath.Clean(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), err
}

// checkFormat refuses the formats in which go-git would see no branches, or the wrong ones.
func checkFormat(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "reftable", "tables.list")); err == nil {
		return errors.New("the repository keeps its branches in reftable format, which cannot be read; watch a clone made with --ref-format=files")
	}
	lines, err := readLines(filepath.Join(dir, "config"))
	if err != nil {
		return err
	}
	// The decoder rejects some settings that git accepts. It keeps those before them, where git writes the format.
	settings := config.New()
	_ = config.NewDecoder(strings.NewReader(strings.Join(lines, "\n"))).Decode(settings)
	for _, readable := range []config.Option{{Key: "objectFormat", Value: "sha1"}, {Key: "refStorage", Value: "files"}} {
		if format := settings.Section("extensions").Option(readable.Key); format != "" && format != readable.Value {
			return fmt.Errorf("the repository's %s is %.40q, and only %q can be read", readable.Key, format, readable.Value)
		}
	}
	return nil
}
