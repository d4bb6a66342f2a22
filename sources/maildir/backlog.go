package maildir

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const (
	pageMails = 200
	// rescanAfter bounds how long a backlog hides a change that leaves the folders' times alone.
	rescanAfter = 10 * time.Second
)

// rawPath survives JSON whatever bytes a file's name holds.
type rawPath []byte

// job is a file to read.
type job struct {
	Path rawPath `json:"p"`
	ID   fileID  `json:"id"`
}

func batchKey(n int) string { return batchPrefix + strconv.Itoa(n) }

// nextBatch returns the files of this page. Batches form a stack, so that
// what arrives during a backlog is read first, on a page of its own.
func (c *check) nextBatch(ctx context.Context) ([]job, error) {
	due, err := c.scanIsDue(ctx)
	if err != nil {
		return nil, err
	}
	if due {
		jobs, err := c.findJobs(ctx)
		if err != nil {
			return nil, err
		}
		if batches := slices.Collect(slices.Chunk(jobs, pageMails)); len(batches) > 0 {
			for _, batch := range slices.Backward(batches[1:]) {
				c.push(batch)
			}
			return batches[0], nil
		}
	}
	if c.cursor.Batches == 0 {
		return nil, nil
	}
	c.cursor.Batches--
	c.cursor.Backlog.Pages++
	batch, err := get[[]job](ctx, c.ledger, batchKey(c.cursor.Batches))
	c.ledger.delete(batchKey(c.cursor.Batches))
	return batch, err
}

func (c *check) push(batch []job) {
	put(c.ledger, batchKey(c.cursor.Batches), batch)
	c.cursor.Batches++
}

// scanIsDue keeps a backlog linear. A scan needs a folder to have changed, and
// while they keep changing, each scan waits twice as many pages as the last.
func (c *check) scanIsDue(ctx context.Context) (bool, error) {
	b := c.cursor.Backlog
	switch {
	case b == nil, c.cursor.Batches == 0, c.req.Now.Sub(b.ScannedAt).Abs() >= rescanAfter:
		return true, nil
	case b.Pages < 1<<min(b.Scans, 20)/8:
		return false, nil
	}
	folders, err := get[[]rawPath](ctx, c.ledger, foldersKey)
	var sum uint64
	for _, folder := range folders {
		sum += c.folderStamp(string(folder))
	}
	return sum != b.Folders, err
}

func (c *check) folderStamp(path string) uint64 {
	info, err := os.Stat(filepath.Join(c.dir, path))
	if err != nil {
		return 0
	}
	return checksum(path, info.ModTime().UnixNano())
}

// findJobs scans the folder. A look's first scan also takes up the files that were left waiting.
func (c *check) findJobs(ctx context.Context) ([]job, error) {
	next := &backlog{ScannedAt: c.req.Now}
	var folders []rawPath
	fresh, err := c.scan(ctx, func(path string) {
		folders = append(folders, rawPath(path))
		next.Folders += c.folderStamp(path)
	})
	if err != nil {
		return nil, err
	}
	jobs := make([]job, len(fresh))
	for i, f := range fresh {
		jobs[i] = job{Path: rawPath(f.path), ID: f.id()}
		if c.req.Cursor == "" {
			c.markOldMail(f)
		}
	}
	if last := c.cursor.Backlog; last != nil {
		next.Scans = last.Scans + 1
	} else if jobs, err = c.appendWaiting(ctx, jobs); err != nil {
		return nil, err
	}
	if len(jobs) > 0 {
		put(c.ledger, foldersKey, folders)
	}
	c.cursor.Backlog, c.scanAgain = next, false
	return jobs, nil
}

func (c *check) appendWaiting(ctx context.Context, jobs []job) ([]job, error) {
	if !c.cursor.Waiting {
		return jobs, nil
	}
	waiting, err := get[[]job](ctx, c.ledger, waitingKey)
	c.ledger.delete(waitingKey)
	c.cursor.Waiting = false
	listed := make(map[string]bool, len(jobs))
	for _, j := range jobs {
		listed[string(j.Path)] = true
	}
	for _, j := range waiting {
		if !listed[string(j.Path)] {
			jobs, listed[string(j.Path)] = append(jobs, j), true
		}
	}
	return jobs, err
}

// postpone has a file tried again at the next look, even if it does not change.
func (c *check) postpone(ctx context.Context, j job) error {
	waiting, err := get[[]job](ctx, c.ledger, waitingKey)
	put(c.ledger, waitingKey, append(waiting, j))
	c.cursor.Waiting = true
	return err
}
