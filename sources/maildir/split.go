package maildir

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
)

// span is one mail of an mbox, from its envelope line to the next one.
type span struct {
	start, end int64
	// delivered is the envelope's time, or zero.
	delivered time.Time
}

// spans yields the mails from offset on. An envelope without a zone is read in zone.
func (f *mailFile) spans(offset int64, zone *time.Location) iter.Seq2[span, error] {
	return func(yield func(span, error) bool) {
		r := bufio.NewReaderSize(io.NewSectionReader(f, offset, f.size-offset), 32<<10)
		current := span{start: offset, end: offset}
		hasText, atLineStart := false, true
		for {
			line, err := r.ReadSlice('\n')
			text := line
			if current.end == 0 {
				text = trimLeading(line)
			}
			hadText := hasText
			hasText = hasText || len(bytes.TrimSpace(text)) > 0
			if atLineStart && isEnvelope(text) {
				// Peeking at the next line may overwrite this one.
				next := span{start: current.end, end: current.end, delivered: deliveredAt(text, zone)}
				if !next.delivered.IsZero() || startsHeader(r) {
					if hadText && !yield(current, nil) {
						return
					}
					current = next
				}
			}
			current.end += int64(len(line))
			if atLineStart = err == nil; atLineStart || errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			if !errors.Is(err, io.EOF) {
				yield(current, err)
			} else if hasText {
				yield(current, nil)
			}
			return
		}
	}
}

func trimLeading(data []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\ufeff")), "\r\n")
}

func isEnvelope(line []byte) bool {
	return bytes.HasPrefix(line, []byte("From "))
}

// startsHeader tells an undated envelope from a sentence, as not every writer escapes "From " in a body.
func startsHeader(r *bufio.Reader) bool {
	next, _ := r.Peek(80)
	name, _, found := strings.Cut(strings.ToLower(string(next)), ":")
	return found && (strings.HasPrefix(name, "x-") || slices.Contains([]string{"return-path", "received", "delivered-to",
		"from", "to", "subject", "date", "message-id", "mime-version", "content-type"}, name))
}

func deliveredAt(envelope []byte, zone *time.Location) time.Time {
	fields := strings.Fields(string(envelope))
	date := strings.Join(fields[min(2, len(fields)):], " ")
	for _, layout := range []string{"Mon Jan 2 15:04:05 2006", "Mon Jan 2 15:04:05 -0700 2006", "Mon Jan 2 15:04:05 2006 -0700"} {
		if at, err := time.ParseInLocation(layout, date, zone); err == nil {
			return at
		}
	}
	return time.Time{}
}

// unescaper takes one ">" from each ">From " line, which an mbox's writer put there.
type unescaper struct {
	lines   *bufio.Reader
	pending []byte
	midLine bool
	err     error
}

func (u *unescaper) Read(p []byte) (n int, _ error) {
	for n < len(p) {
		if len(u.pending) == 0 {
			if u.err != nil && !u.midLine {
				return n, u.err
			}
			u.pending, u.err = u.lines.ReadSlice('\n')
			if !u.midLine && bytes.HasPrefix(u.pending, []byte(">")) && bytes.HasPrefix(bytes.TrimLeft(u.pending, ">"), []byte("From ")) {
				u.pending = u.pending[1:]
			}
			u.midLine = errors.Is(u.err, bufio.ErrBufferFull)
		}
		copied := copy(p[n:], u.pending)
		u.pending, n = u.pending[copied:], n+copied
	}
	return n, nil
}
