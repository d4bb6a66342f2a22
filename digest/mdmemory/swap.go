package mdmemory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

var errSavedMeanwhile = errors.New("the file was saved meanwhile")

// swap puts edited in the place of the file, provided that it still holds old.
func (f *File) swap(ctx context.Context, path string, old, edited []byte) error {
	if len(edited) > maxBytes {
		return cannot("the file would be larger than 32 MiB")
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only: %w", path, fs.ErrPermission)
	}
	// The name is fixed, so that a copy which a kill leaves behind does not keep forgotten words.
	spare := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
	defer os.Remove(spare)
	if err := write(spare, edited, mode); err != nil {
		return err
	}
	if err := holds(path, old); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	f.beforeSwap()
	if err := replace(spare, path, old); err != nil {
		return err
	}
	// Not every system can sync a folder, and the file is whole either way.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		return dir.Close()
	}
	return nil
}

func holds(path string, want []byte) error {
	data, err := read(path)
	if err == nil && !bytes.Equal(data, want) {
		return errSavedMeanwhile
	}
	return err
}

func write(path string, data []byte, mode fs.FileMode) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}

// replace trades the two files, so that a save in the last instant can be seen and put back.
// Where the system cannot trade files, the check just before has to do.
func replace(spare, path string, old []byte) error {
	if exchange(spare, path) != nil {
		if err := holds(path, old); err != nil {
			return err
		}
		return os.Rename(spare, path)
	}
	if err := holds(spare, old); err != nil {
		return errors.Join(os.Rename(spare, path), err)
	}
	return nil
}
