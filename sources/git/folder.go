package git

import (
	"io/fs"
	"slices"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
)

// folder is what go-git sees of a repository. Unlike go-git's own view, and like git,
// it follows links that lead outside. It leaves the files that hide picks out of listings.
type folder struct {
	billy.Filesystem
	hide func(fs.FileInfo) bool
}

func newFolder(dir string, hide func(fs.FileInfo) bool) folder { return folder{osfs.New(dir), hide} }

func (f folder) Open(name string) (billy.File, error) {
	return osfs.Default.Open(f.Join(f.Root(), name))
}

func (f folder) Stat(name string) (fs.FileInfo, error) {
	return osfs.Default.Stat(f.Join(f.Root(), name))
}

func (f folder) ReadDir(name string) ([]fs.FileInfo, error) {
	files, err := osfs.Default.ReadDir(f.Join(f.Root(), name))
	return slices.DeleteFunc(files, f.hide), err
}
