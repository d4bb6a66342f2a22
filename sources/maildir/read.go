package maildir

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
)

const (
	pageTextBytes = 2 << 20
	pageFileBytes = 64 << 20
)

// outcome is what is left to do about a file.
type outcome int

const (
	done outcome = iota
	// unfinished is a file that is still being written.
	unfinished
	// more is an mbox that fills the page.
	more
)

func (c *check) full() bool {
	return c.mails >= pageMails || c.textBytes >= pageTextBytes || c.fileBytes >= pageFileBytes
}

func (c *check) readBatch(ctx context.Context, batch []job) error {
	for len(batch) > 0 && !c.full() {
		result, err := c.read(ctx, batch[0])
		if result == unfinished && err == nil {
			err = c.postpone(ctx, batch[0])
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if result != more {
			batch = batch[1:]
		}
	}
	if len(batch) > 0 {
		c.push(batch)
	}
	return nil
}

// read returns an error only for the records. A file's own trouble becomes a thing.
func (c *check) read(ctx context.Context, j job) (outcome, error) {
	path := string(j.Path)
	f, err := openMail(c.dir, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return done, c.forget(ctx, j.ID)
	case errors.Is(err, errNotAFile):
		return done, nil
	case err != nil:
		c.add(unreadable(path, err), c.req.Now)
		return unfinished, nil
	}
	defer f.Close()
	if f.format == mailbox {
		return c.readMbox(ctx, f)
	}
	thing, isMail := f.readWhole(c.req.Zone)
	c.fileBytes += f.size
	switch {
	case !isMail:
	case f.isYoung(c.req.Now) && (isBeingWritten(f.File) || f.resumes(ctx, thing)):
		return unfinished, nil
	case f.format == perhaps:
		place, err := get[mboxPlace](ctx, c.ledger, mboxKey(path))
		c.addUnlessOld(thing, f.modified, place.OldBytes == f.size)
		return done, err
	default:
		c.add(thing, f.modified)
	}
	return done, nil
}

func (c *check) add(thing sources.Thing, at time.Time) {
	// A copied file may keep an old time, but it has only just arrived.
	if thing.At = at; at.Before(c.req.Since) || at.After(c.req.Now) {
		thing.At = c.req.Now
	}
	c.things = append(c.things, thing)
	c.mails++
	c.textBytes += len(thing.Text)
}

// addUnlessOld only remembers a mail from before the watch.
func (c *check) addUnlessOld(thing sources.Thing, at time.Time, old bool) {
	if !old {
		c.add(thing, at)
		return
	}
	put(c.ledger, reportedKey(thing), true)
	c.mails++
}

func reportedKey(thing sources.Thing) string {
	return reportedPrefix + ids.Hash(cmp.Or(thing.Fingerprint, thing.ID))
}

// unreported leaves out the mails that an earlier page had. The check-in forgets
// them in time, while a file can be touched, renamed or rewritten years later.
func (c *check) unreported(ctx context.Context) ([]sources.Thing, error) {
	if len(c.things) == 0 {
		return nil, nil
	}
	keys := make([]string, len(c.things))
	for i, thing := range c.things {
		keys[i] = reportedKey(thing)
	}
	reported, err := c.req.Records.Get(ctx, keys...)
	things := c.things[:0]
	for i, thing := range c.things {
		if _, before := reported[keys[i]]; !before && c.ledger.changed[keys[i]] == nil {
			put(c.ledger, keys[i], true)
			things = append(things, thing)
		}
	}
	return things, err
}
