package maildir

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/checkins/checkins/sources"
)

// The index of the files seen is spread over shelves, one record each,
// so that a new file costs one shelf and 20,000 cost no more than all of them.
const shelves = 64

type sums [shelves]uint64

// fileID stays the same when a file is moved to another folder or its flags change.
type fileID uint64

func idOf(name string, size int64, own bool) fileID {
	name, _ = cutFlags(name)
	if own {
		name = "sent/" + name
	}
	return fileID(checksum(name, size))
}

func (s stat) stamp() uint64 { return checksum(strconv.FormatUint(uint64(s.id), 36), s.nanos) }

func checksum(name string, n int64) uint64 {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(append(make([]byte, 0, 128), name...), uint64(n)))
	return binary.BigEndian.Uint64(sum[:])
}

func (id fileID) shelf() int { return int(id % shelves) }

func shelfKey(n int) string { return shelfPrefix + strconv.Itoa(n) }

type shelf map[fileID]entry

// entry stands for the files with one id, which is nearly always one file.
type entry struct {
	Copies int `json:"n"`
	// Stamp sums their times. It is zero for files from before the watch, which a touch does not make new.
	Stamp uint64 `json:"t,omitempty"`
	// Gone is when they were first missed. They are remembered for a while, as a scan can miss a file being renamed.
	Gone int64 `json:"gone,omitempty"`
}

// survey is what a scan takes from the listing.
type survey struct {
	sums sums
	// files holds those of the shelves whose sums differ from the cursor's.
	files     [shelves][]file
	closed    []file
	folders   []rawPath
	folderSum uint64
	noSent    bool
}

func (c *check) survey(ctx context.Context) (*survey, error) {
	found := &survey{}
	counts := func(s stat) bool { return !s.own || c.req.SentMail }
	return found, c.cache.view(ctx, func(l *listing) {
		found.sums, found.noSent = l.received, c.req.SentMail && !l.hasSent()
		if c.req.SentMail {
			for n, sum := range l.sent {
				found.sums[n] += sum
			}
		}
		found.closed = slices.DeleteFunc(slices.Clone(l.closed), func(f file) bool { return !counts(f.stat) })
		for path, dir := range l.folders {
			found.folders = append(found.folders, rawPath(path))
			found.folderSum += checksum(path, dir.nanos)
		}
		for n := range shelves {
			if found.sums[n] != c.cursor.Sums[n] || c.upgrading() {
				found.files[n] = l.onShelf(n, counts)
			}
		}
	})
}

// updateIndex brings the index up to date and returns the files to read, oldest first.
func (c *check) updateIndex(ctx context.Context, found *survey, fl floors) (fresh []file, err error) {
	for n := range shelves {
		if found.sums[n] == c.cursor.Sums[n] {
			continue
		}
		if fresh, err = c.restock(ctx, n, found, fl, fresh); err != nil {
			return nil, err
		}
		c.cursor.Sums[n], found.files[n] = found.sums[n], nil
	}
	slices.SortFunc(fresh, func(a, b file) int { return cmp.Or(cmp.Compare(a.nanos, b.nanos), cmp.Compare(a.path, b.path)) })
	return fresh, nil
}

// restock replaces a shelf with the files now on it, and appends those that need reading to fresh.
func (c *check) restock(ctx context.Context, n int, found *survey, fl floors, fresh []file) ([]file, error) {
	before, err := get[shelf](ctx, c.ledger, shelfKey(n))
	if err != nil {
		return nil, err
	}
	files := found.files[n]
	after := make(shelf, len(files))
	for _, f := range files {
		e := after[f.id]
		e.Copies++
		if !c.isOld(f, fl) {
			e.Stamp += f.stamp()
		}
		after[f.id] = e
	}
	for _, f := range files {
		id := f.id
		switch was := before[id]; {
		case c.isOld(f, fl):
		case f.closed() && was.Gone != 0:
			fresh = append(fresh, f)
		case after[id].Copies > was.Copies, was.Stamp != 0 && was.Stamp != after[id].Stamp:
			fresh = append(fresh, f)
		case was.Stamp == 0:
			after[id] = entry{Copies: after[id].Copies}
		}
	}
	for id, e := range before {
		e.Gone = cmp.Or(e.Gone, c.req.Now.Unix())
		// It may lie in a folder that is closed, for however long.
		mayReturn := len(found.closed) > 0 || c.req.Now.Sub(time.Unix(e.Gone, 0)) < sources.SeenFor
		if _, present := after[id]; !present && mayReturn {
			after[id] = e
		}
	}
	if !maps.Equal(before, after) {
		put(c.ledger, shelfKey(n), after)
	}
	return fresh, nil
}

// isOld is false for what may be an mbox. That is always read, so that
// its old mails are known when it is rewritten.
func (c *check) isOld(f file, fl floors) bool {
	return !f.closed() && f.modified().Before(fl.of(f)) && f.format == oneMail
}

// forget makes a file new again, for one that was renamed before it could be read.
func (c *check) forget(ctx context.Context, id fileID) error {
	entries, err := get[shelf](ctx, c.ledger, shelfKey(id.shelf()))
	if _, known := entries[id]; known {
		delete(entries, id)
		put(c.ledger, shelfKey(id.shelf()), entries)
		c.cursor.Sums[id.shelf()]++
		c.scanAgain = true
	}
	return err
}
