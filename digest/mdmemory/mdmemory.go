// Package mdmemory keeps a person's memories as the bullet lines of a Markdown file.
//
// Each "-", "*" or "+" item is a memory, and the headings and items above it are its section.
// All else in the file stays byte for byte: prose, numbered and task lists, quotes, code,
// comments, front matter and line ends. The person may edit the file at any time.
package mdmemory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/checkins/checkins/digest"
)

const maxBytes = 32 << 20

// Options say which file holds the memories.
type Options struct {
	// Path is required. A missing file is empty, and is made with mode 0600 for the first
	// memory. Its folder must exist, and also gets a hidden, empty lock file.
	Path string
}

// File is a [digest.Memory]. Several may share one path, in any number of processes.
type File struct {
	path string
	// beforeSwap lets a test edit the file at the worst moment.
	beforeSwap func()
}

var _ digest.Memory = (*File)(nil)

// New returns the memory in a file, and touches nothing.
func New(opts Options) (*File, error) {
	if opts.Path == "" {
		return nil, errors.New("mdmemory: Options.Path is required")
	}
	path, err := filepath.Abs(opts.Path)
	return &File{path: path, beforeSwap: func() {}}, err
}

// List implements [digest.Memory].
func (f *File) List(ctx context.Context) ([]digest.Entry, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	data, err := read(f.path)
	if err != nil {
		return nil, err
	}
	doc, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return doc.entries(), nil
}

// Apply implements [digest.Memory]. It replaces the file in one step. If the file is saved
// meanwhile, the edit is worked out again on what was saved.
func (f *File) Apply(ctx context.Context, edit digest.Edit) error {
	path, err := filepath.EvalSymlinks(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		path = f.path
	} else if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	defer lock.Close()
	for range 10 {
		old, err := read(path)
		if err != nil {
			return err
		}
		doc, err := parse(old)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		edited, err := doc.apply(edit)
		if err != nil || bytes.Equal(edited, old) {
			return err
		}
		if err := f.swap(ctx, path, old, edited); !errors.Is(err, errSavedMeanwhile) {
			return err
		}
	}
	return digest.ErrConflict
}

func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		// A missing folder may be a disk that is not mounted, which is not an empty memory.
		_, err = os.Stat(filepath.Dir(path))
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, fmt.Errorf("%s is not a plain file of at most 32 MiB", path)
	}
	return os.ReadFile(path)
}
