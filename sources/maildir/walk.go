package maildir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// file is a file that may hold mail, or a subfolder that cannot be listed.
type file struct {
	// path is relative to the source's folder.
	path string
	size int64
	// modified is zero for what could not be looked at.
	modified time.Time
}

// walker visits the folders and files that count. Either function may be nil.
type walker struct {
	root   string
	folder func(path string)
	file   func(file)
}

func (w walker) walk(ctx context.Context) error {
	err := w.list(ctx, ".")
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the mail folder cannot be read: %w", err)
	}
	return ctx.Err()
}

// list reads a folder a few entries at a time, so that its size costs no memory.
func (w walker) list(ctx context.Context, path string) error {
	dir, err := os.Open(filepath.Join(w.root, path))
	if err != nil {
		return err
	}
	defer dir.Close()
	if w.folder != nil {
		w.folder(path)
	}
	for ctx.Err() == nil {
		entries, err := dir.ReadDir(256)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			w.visit(ctx, filepath.Join(path, entry.Name()), entry)
		}
	}
	return ctx.Err()
}

func (w walker) visit(ctx context.Context, path string, entry fs.DirEntry) {
	switch {
	case strings.HasPrefix(entry.Name(), "."):
	case entry.IsDir():
		if isLeftOut(entry.Name()) {
			return
		}
		if err := w.list(ctx, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.report(path)
		}
	case w.file != nil:
		full := filepath.Join(w.root, path)
		if formatOf(full) == notMail {
			return
		}
		switch info, err := os.Stat(full); {
		case err == nil && info.Mode().IsRegular():
			w.file(file{path: path, size: info.Size(), modified: info.ModTime()})
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			w.report(path)
		}
	}
}

// report passes on what could not be looked at, so that it is listed with the reason.
func (w walker) report(path string) {
	if w.file != nil {
		w.file(file{path: path})
	}
}
