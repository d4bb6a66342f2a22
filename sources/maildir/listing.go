package maildir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/checkins/checkins/sources/internal/dirwatch"
	"github.com/checkins/checkins/sources/internal/mailkit"
)

// file is a file that may hold mail, or a file or folder that cannot be looked at.
type file struct {
	// path is relative to the source's folder.
	path string
	stat
	// indirect says that the path goes through a Maildir++ folder or a link to a folder.
	indirect bool
}

// stat is what a listing keeps of a file.
type stat struct {
	id   fileID
	size int64
	// nanos is when it was modified, and zero for what cannot be looked at.
	nanos int64
	// own says that it is among sent mail.
	own bool
	// format is unset for what cannot be looked at.
	format format
}

func (s stat) closed() bool        { return s.nanos == 0 }
func (s stat) modified() time.Time { return time.Unix(0, s.nanos) }

func statOf(name string, info fs.FileInfo, own bool, format format) stat {
	s := stat{id: idOf(name, info.Size(), own), size: info.Size(), nanos: info.ModTime().UnixNano(), own: own, format: format}
	if s.closed() {
		s.nanos++ // An archive may date a file at the very start of 1970.
	}
	return s
}

// listing is the files that count, as one walk found them.
type listing struct {
	root    string
	folders map[string]*folder
	walked  time.Time
	files   int
	// received and sent sum up the files of each sort.
	received, sent sums
	// closed holds what cannot be looked at.
	closed []file
}

type folder struct {
	path, fullPath string
	own, indirect  bool
	// nanos is the folder's own time, from before it was listed.
	nanos int64
	// files are kept by shelf, so that one shelf is found without going through them all.
	files [shelves]map[string]stat
}

func walk(ctx context.Context, root string) (*listing, error) {
	l := &listing{root: root, folders: map[string]*folder{}, walked: time.Now()}
	var failure error
	dirwatch.Walk(root, func(path string) []string {
		dir := l.addFolder(path)
		subfolders, err := l.list(ctx, dir)
		switch {
		case err == nil:
		case path == ".":
			failure = fmt.Errorf("the mail folder cannot be read: %w", denied(err))
		case !errors.Is(err, fs.ErrNotExist) && l.couldHoldMail(path):
			l.set(l.folders[filepath.Dir(path)], filepath.Base(path), stat{id: idOf(filepath.Base(path), 0, dir.own), own: dir.own})
		}
		return subfolders
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return l, failure
}

// couldHoldMail is false for a hidden folder outside a Maildir, such as the system's own.
func (l *listing) couldHoldMail(path string) bool {
	return !isHidden(filepath.Base(path)) || l.folderTime(filepath.Join(filepath.Dir(path), "cur")) != 0
}

func (l *listing) addFolder(path string) *folder {
	dir := &folder{path: path, fullPath: filepath.Join(l.root, path), nanos: l.folderTime(path)}
	if path != "." {
		dir.own = roleAt(path) == mailkit.Sent
		dir.indirect = l.folders[filepath.Dir(path)].indirect || isHidden(filepath.Base(path)) || dirwatch.IsLink(dir.fullPath)
	}
	l.folders[path] = dir
	return dir
}

func (l *listing) folderTime(path string) int64 { return timeOf(filepath.Join(l.root, path)) }

func timeOf(fullPath string) int64 {
	info, err := os.Stat(fullPath)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

func (l *listing) list(ctx context.Context, dir *folder) (subfolders []string, _ error) {
	for entry, err := range dirwatch.Entries(dir.fullPath) {
		if err != nil || ctx.Err() != nil {
			return nil, err
		}
		name := entry.Name()
		if entry.Type().IsRegular() && dir.formatOf(name) == notMail {
			continue
		}
		isFolder := entry.IsDir() || l.add(dir, name)
		if isFolder && dir.leadsTo(name) {
			subfolders = append(subfolders, name)
		}
	}
	slices.Sort(subfolders)
	return subfolders, nil
}

func (dir *folder) leadsTo(name string) bool {
	return !isLeftOut(roleAt(filepath.Join(dir.path, name)))
}

func (dir *folder) formatOf(name string) format {
	if isHidden(filepath.Base(dir.path)) {
		return notMail
	}
	return formatOf(dir.fullPath, name)
}

// add looks at a name that is not listed, and reports whether it is a folder.
func (l *listing) add(dir *folder, name string) (isFolder bool) {
	fullPath := dir.fullPath + string(filepath.Separator) + name
	info, err := os.Stat(fullPath)
	if err == nil && info.IsDir() {
		return true
	}
	format := dir.formatOf(name)
	own := dir.own || format != oneMail && roleOf(name) == mailkit.Sent
	switch {
	case err == nil && format != notMail && info.Mode().IsRegular():
		l.set(dir, name, statOf(name, info, own, format))
	case err == nil || isGone(fullPath, err):
	case format != notMail || isHidden(name) && dir.leadsTo(name) && l.couldHoldMail(filepath.Join(dir.path, name)):
		l.set(dir, name, stat{id: idOf(name, 0, own), own: own})
	}
	return false
}

// isGone is false for a link whose target is missing, as on a drive that is not mounted.
func isGone(fullPath string, err error) bool {
	return errors.Is(err, fs.ErrNotExist) && !dirwatch.IsLink(fullPath)
}

func (l *listing) sumOf(s stat) *uint64 {
	if s.own {
		return &l.sent[s.id.shelf()]
	}
	return &l.received[s.id.shelf()]
}

func (l *listing) set(dir *folder, name string, s stat) {
	n := s.id.shelf()
	if dir.files[n] == nil {
		dir.files[n] = map[string]stat{}
	}
	dir.files[n][name] = s
	*l.sumOf(s) += s.stamp()
	l.files++
	if s.closed() {
		l.closed = append(l.closed, dir.file(name, s))
	}
}

func (l *listing) remove(dir *folder, name string) {
	for _, files := range dir.files {
		if s, listed := files[name]; listed {
			delete(files, name)
			*l.sumOf(s) -= s.stamp()
			l.files--
		}
	}
}

func (dir *folder) file(name string, s stat) file {
	return file{path: filepath.Join(dir.path, name), stat: s, indirect: dir.indirect}
}

// onShelf returns the files of one shelf that are wanted, in no order.
func (l *listing) onShelf(n int, wanted func(stat) bool) (files []file) {
	for _, dir := range l.folders {
		for name, s := range dir.files[n] {
			if wanted(s) {
				files = append(files, dir.file(name, s))
			}
		}
	}
	return files
}

// hasSent reports whether there is a folder or an mbox for sent mail, even an empty one.
func (l *listing) hasSent() bool {
	for _, dir := range l.folders {
		if dir.own {
			return true
		}
	}
	return l.sent != sums{}
}
