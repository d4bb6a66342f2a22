package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/helper/polyfill"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

const cacheSize = 16 * cache.MiByte

// objects finds the packs and borrowed object folders itself. Go-git's storage overlooks the packs
// of git maintenance and those made while it reads, and follows only some alternates.
type objects struct {
	storer.EncodedObjectStorer
	cache cache.Object
	// loose is keyed by object folder, and packs by index file.
	loose map[string]storer.EncodedObjectStorer
	packs map[string]*packfile.Packfile
}

func openObjects(path string) (*objects, error) {
	dir, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("not a git repository: %w", err)
	}
	o := &objects{cache: cache.NewObjectLRU(cacheSize), loose: map[string]storer.EncodedObjectStorer{}, packs: map[string]*packfile.Packfile{}}
	err = o.addFolder(dir)
	o.EncodedObjectStorer = o.loose[dir]
	return o, err
}

// addFolder adds an object folder and those that it borrows from.
func (o *objects) addFolder(dir string) error {
	if o.loose[dir] != nil {
		return nil
	}
	noPacks := newFolder(filepath.Dir(dir), func(file fs.FileInfo) bool { return filepath.Ext(file.Name()) == ".pack" })
	o.loose[dir] = filesystem.NewStorageWithOptions(noPacks, o.cache, filesystem.Options{LargeObjectThreshold: maxDiffBytes})
	alternates, err := readLines(filepath.Join(dir, "info", "alternates"))
	for _, alternate := range alternates {
		// Like git, carry on without a folder that is gone: its objects may have been copied.
		if other, gone := resolve(dir, alternate); gone == nil {
			err = errors.Join(err, o.addFolder(other))
		}
	}
	return err
}

// EncodedObject looks for new packs before it calls an object missing.
func (o *objects) EncodedObject(kind plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	found, err := o.find(hash)
	if isMissing(err) {
		if err = o.openPacks(); err == nil {
			found, err = o.find(hash)
		}
	}
	if err == nil && kind != plumbing.AnyObject && found.Type() != kind {
		return nil, plumbing.ErrObjectNotFound
	}
	return found, err
}

func isMissing(err error) bool { return errors.Is(err, plumbing.ErrObjectNotFound) }

func (o *objects) find(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	for _, pack := range o.packs {
		if found, err := pack.Get(hash); !isMissing(err) {
			return found, err
		}
	}
	for _, folder := range o.loose {
		if found, err := folder.EncodedObject(plumbing.AnyObject, hash); !isMissing(err) {
			return found, err
		}
	}
	return nil, plumbing.ErrObjectNotFound
}

func (o *objects) openPacks() error {
	for dir := range o.loose {
		files, err := os.ReadDir(filepath.Join(dir, "pack"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, file := range files {
			index := filepath.Join(dir, "pack", file.Name())
			if filepath.Ext(index) != ".idx" || strings.HasPrefix(file.Name(), ".") || o.packs[index] != nil {
				continue
			}
			// A repack may be removing it.
			if err := o.openPack(index); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("reading %s: %w", file.Name(), err)
			}
		}
	}
	return nil
}

func (o *objects) openPack(indexPath string) error {
	disk := polyfill.New(osfs.Default)
	indexFile, err := disk.Open(indexPath)
	if err != nil {
		return err
	}
	defer indexFile.Close()
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(indexFile).Decode(index); err != nil {
		return err
	}
	pack, err := disk.Open(strings.TrimSuffix(indexPath, ".idx") + ".pack")
	if err != nil {
		return err
	}
	o.packs[indexPath] = packfile.NewPackfileWithCache(index, disk, pack, o.cache, 0)
	return nil
}

func (o *objects) close() {
	for _, pack := range o.packs {
		_ = pack.Close()
	}
}
