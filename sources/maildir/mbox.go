package maildir

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"hash/crc32"
	"io"
	"path/filepath"
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/mailtext"
)

// zoneSlack allows for an envelope's time being in any zone.
const zoneSlack = 26 * time.Hour

// mboxPlace is how far an mbox has been read.
type mboxPlace struct {
	// Offset is the start of the next mail, or of the last one, which may yet grow.
	Offset int64 `json:"offset"`
	// Sum covers the bytes before Offset, and shows whether the file was rewritten after Stamp.
	Sum   uint32 `json:"sum"`
	Stamp uint64 `json:"stamp"`
	// OldBytes is how much of the file is from before the watch.
	OldBytes int64 `json:"oldBytes,omitempty"`
}

func mboxKey(path string) string { return mboxPrefix + ids.Hash(path) }

// markOldMail notes, as a watch starts, how much of an mbox is no news. That is all of
// one last modified before. One with a recent delivery is a mailbox in use, which is old
// up to its recent mail. Any other has just been put there, and is new as a whole.
func (c *check) markOldMail(found file) {
	if formatOf(filepath.Join(c.dir, found.path)) == oneMail {
		return
	}
	old := found.size
	if !found.modified.Before(c.req.Since) {
		old = c.recentMailStart(found.path)
	}
	if old > 0 {
		put(c.ledger, mboxKey(found.path), mboxPlace{OldBytes: old})
	}
}

func (c *check) recentMailStart(path string) int64 {
	f, err := openMail(c.dir, path)
	if err != nil {
		return 0
	}
	defer f.Close()
	for s, err := range f.spans(0, c.req.Zone) {
		if err != nil || s.delivered.IsZero() || s.delivered.After(c.req.Since.Add(-zoneSlack)) {
			return s.start
		}
	}
	return 0
}

func (c *check) readMbox(ctx context.Context, f *mailFile) (outcome, error) {
	place, err := get[mboxPlace](ctx, c.ledger, mboxKey(f.path))
	if err != nil {
		return done, err
	}
	if place.Stamp != f.stamp() && (place.Offset > f.size || f.sum(0, span{end: place.Offset}) != place.Sum) {
		place = mboxPlace{}
	}
	place.Stamp = f.stamp()
	result := c.readSpans(f, &place)
	put(c.ledger, mboxKey(f.path), place)
	return result, nil
}

func (c *check) readSpans(f *mailFile, place *mboxPlace) outcome {
	for s, err := range f.spans(place.Offset, c.req.Zone) {
		last, old := s.end == f.size, s.start < place.OldBytes
		switch {
		case err != nil:
			c.add(unreadable(f.path, err), c.req.Now)
			return unfinished
		case c.full():
			return more
		case last && !old && f.isYoung(c.req.Now) && f.lastMailIsUnfinished():
			return unfinished
		}
		c.addUnlessOld(f.readSpan(s, c.req.Zone), cmp.Or(s.delivered, f.modified), old)
		if c.fileBytes += s.end - s.start; !last {
			place.Offset, place.Sum = s.end, f.sum(place.Sum, span{start: place.Offset, end: s.end})
		}
	}
	place.OldBytes = 0
	return done
}

// lastMailIsUnfinished goes by the blank line that ends each mail, since a writer may keep an mbox open.
func (f *mailFile) lastMailIsUnfinished() bool {
	tail := f.slice(f.size-3, 3)
	ended := bytes.HasSuffix(tail, []byte("\n\n")) || bytes.HasSuffix(tail, []byte("\n\r\n"))
	return f.hasGrown() || !ended && isBeingWritten(f.File)
}

func (f *mailFile) readSpan(s span, zone *time.Location) sources.Thing {
	lines := bufio.NewReader(io.NewSectionReader(f, s.start, s.end-s.start))
	return f.identify(mailtext.Read(&unescaper{lines: lines}, zone), s.start)
}

// sum extends a checksum over a span. A failed read gives another sum, and so a fresh start.
func (f *mailFile) sum(sum uint32, s span) uint32 {
	const chunk = 256 << 10
	buffer := make([]byte, min(chunk, s.end-s.start))
	for offset := s.start; offset < s.end; offset += chunk {
		n, _ := f.ReadAt(buffer[:min(chunk, s.end-offset)], offset)
		sum = crc32.Update(sum, crc32.IEEETable, buffer[:n])
	}
	return sum
}
