package maildir

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"path/filepath"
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

func (f file) id() fileID {
	name, _ := cutFlags(filepath.Base(f.path))
	return fileID(checksum(name, f.size))
}

func (f file) stamp() uint64 {
	return checksum(strconv.FormatUint(uint64(f.id()), 36), f.modified.UnixNano())
}

func checksum(name string, n int64) uint64 {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(name), uint64(n)))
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

// scan brings the index up to date and returns the files to read, oldest first.
// It calls folder before it lists each one.
func (c *check) scan(ctx context.Context, folder func(path string)) ([]file, error) {
	var now sums
	err := walker{root: c.dir, folder: folder, file: func(f file) { now[f.id().shelf()] += f.stamp() }}.walk(ctx)
	if err != nil || now == c.cursor.Sums {
		return nil, err
	}
	var changed [shelves][]file
	err = walker{root: c.dir, file: func(f file) {
		if n := f.id().shelf(); now[n] != c.cursor.Sums[n] {
			changed[n] = append(changed[n], f)
		}
	}}.walk(ctx)
	if err != nil {
		return nil, err
	}
	var fresh []file
	for n := range changed {
		if now[n] == c.cursor.Sums[n] {
			continue
		}
		if fresh, err = c.restock(ctx, n, changed[n], fresh); err != nil {
			return nil, err
		}
		changed[n] = nil
	}
	slices.SortFunc(fresh, func(a, b file) int {
		return cmp.Or(a.modified.Compare(b.modified), cmp.Compare(a.path, b.path))
	})
	return fresh, nil
}

// restock replaces a shelf with the files now on it, and appends those that need reading to fresh.
func (c *check) restock(ctx context.Context, n int, files, fresh []file) ([]file, error) {
	before, err := get[shelf](ctx, c.ledger, shelfKey(n))
	if err != nil {
		return nil, err
	}
	after := make(shelf, len(files))
	c.cursor.Sums[n] = 0
	for _, f := range files {
		c.cursor.Sums[n] += f.stamp()
		e := after[f.id()]
		if e.Copies++; !c.predatesWatch(f) {
			e.Stamp += f.stamp()
		}
		after[f.id()] = e
	}
	for _, f := range files {
		id := f.id()
		switch was := before[id]; {
		case c.predatesWatch(f):
		case after[id].Copies > was.Copies, was.Stamp != 0 && was.Stamp != after[id].Stamp:
			fresh = append(fresh, f)
		case was.Stamp == 0:
			after[id] = entry{Copies: after[id].Copies}
		}
	}
	for id, e := range before {
		e.Gone = cmp.Or(e.Gone, c.req.Now.Unix())
		if _, present := after[id]; !present && c.req.Now.Sub(time.Unix(e.Gone, 0)) < sources.SeenFor {
			after[id] = e
		}
	}
	if !maps.Equal(before, after) {
		put(c.ledger, shelfKey(n), after)
	}
	return fresh, nil
}

// predatesWatch is false for what may be an mbox. That is always read, so that
// its old mails are known when it is rewritten.
func (c *check) predatesWatch(f file) bool {
	return c.req.Cursor == "" && !f.modified.IsZero() && f.modified.Before(c.req.Since) &&
		formatOf(filepath.Join(c.dir, f.path)) == oneMail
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
