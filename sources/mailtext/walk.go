package mailtext

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"mime/multipart"
	"strings"
	"time"
)

const (
	maxDepth = 40
	maxParts = 2000
	// maxScanned bounds the bytes that pass through all multiparts, as each level scans its content again.
	maxScanned = 4 * MaxBytes
	// maxTextBytes bounds the text and HTML parts of one mail, before decoding.
	maxTextBytes = 8 << 20
	// maxLines is more than sources.MaxText has room for.
	maxLines = 100_000
)

// fields is the header of a message or of a part.
type fields interface{ Get(name string) string }

// walker goes once through the parts of one mail.
type walker struct {
	zone *time.Location
	// scratch holds bytes that are soon done with, such as a part before it is decoded.
	scratch *bytes.Buffer
	// What is left of each limit.
	parts, scannable, textBytes, lines int
	// leftOut is the first reason for which something was not read.
	leftOut error
	// unlisted is what tells this mail from another besides its lines.
	unlisted    []string
	invitations []string
	// remarks are the invitations' descriptions, which the body often repeats.
	remarks  []line
	bookings []string
}

func newWalker(zone *time.Location, scratch *bytes.Buffer) *walker {
	return &walker{zone: zone, scratch: scratch, parts: maxParts, scannable: maxScanned, textBytes: maxTextBytes, lines: maxLines}
}

func (w *walker) leaveOut(reason error) {
	if w.leftOut == nil {
		w.leftOut = reason
	}
}

// identity is a digest of the mail's content that does not depend on the zone.
func (w *walker) identity(text string) string {
	w.scratch.Reset()
	w.scratch.WriteString(text)
	w.scratch.WriteString(strings.Join(w.unlisted, "\n"))
	sum := sha256.Sum256(w.scratch.Bytes())
	return string(sum[:])
}

func (w *walker) withInvitations(text string) string {
	if len(w.invitations) == 0 {
		return text
	}
	return strings.TrimSpace(strings.Join(w.invitations, "\n") + "\n" + text)
}

func (w *walker) message(h header, subject string, body io.Reader, depth int) []line {
	lines := w.part(h, body, "text/plain", depth)
	// All of an attached message is new to the person, its history too.
	markHistory(lines, subject, depth > 0)
	return dropBoilerplate(lines)
}

// part returns the lines of one part. assumed is its type if it names none.
func (w *walker) part(h fields, body io.Reader, assumed string, depth int) []line {
	if depth > maxDepth {
		w.leaveOut(errTooDeep)
		return nil
	}
	p := describePart(h, assumed)
	switch {
	case p.kind == "multipart/encrypted", strings.HasSuffix(p.kind, "pkcs7-mime"):
		return note("Encrypted or sealed: the text cannot be read")
	case strings.HasPrefix(p.kind, "multipart/"):
		return w.multipart(p, body, depth)
	case p.isMessage():
		return w.attachedMessage(p, transferReader(p.encoding, body), depth)
	case p.isCalendar():
		return w.calendar(p, body)
	case p.isText():
		return concat(p.label(), w.text(p, body))
	}
	return p.label()
}

// concat spares the usual part, which is the only one, a copy of its lines.
func concat(first, second []line) []line {
	if len(first) == 0 {
		return second
	}
	return append(first, second...)
}

// multipart splits with the standard library's reader: go-message's takes an inner
// boundary that extends the outer one with a dash for the outer, and loses the rest.
func (w *walker) multipart(p part, body io.Reader, depth int) (lines []line) {
	start := &recorder{Reader: metered{body, &w.scannable}}
	parts := multipart.NewReader(start, p.params["boundary"])
	assumed := "text/plain"
	if p.kind == "multipart/digest" {
		assumed = "message/rfc822"
	}
	var alternatives [][]line
	for child := w.next(parts); child != nil; child = w.next(parts) {
		start.stop()
		if read := w.part(child.Header, child, assumed, depth+1); p.kind == "multipart/alternative" {
			alternatives = append(alternatives, read)
		} else {
			lines = concat(lines, read)
		}
	}
	if !start.stopped {
		// The boundary never came, so the body is all there is to read.
		return w.text(part{kind: "text/plain", params: p.params}, io.MultiReader(&start.seen, body))
	}
	return concat(lines, merge(alternatives))
}

// next returns the next part that can be read, or nil.
func (w *walker) next(parts *multipart.Reader) *multipart.Part {
	// After a damaged header the reader fails once for each line up to the next boundary.
	for range maxLines {
		if w.parts <= 0 {
			w.leaveOut(errManyParts)
			return nil
		}
		child, err := parts.NextRawPart()
		switch {
		case err == nil:
			w.parts--
			return child
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil
		case errors.Is(err, errTooLarge):
			w.leaveOut(errTooLarge)
			return nil
		}
		w.leaveOut(errDamaged)
		if w.scannable -= 4096; w.scannable <= 0 || strings.Contains(err.Error(), "boundary is empty") {
			return nil
		}
	}
	return nil
}

func (w *walker) attachedMessage(p part, body io.Reader, depth int) []line {
	in := open(metered{body, &w.scannable})
	defer in.release()
	h, err := readHeader(&in.lines)
	if err != nil {
		return p.label()
	}
	subject := h.subject()
	return append(note("Attached mail from "+h.sender()+": "+subject), w.message(h, subject, &in.lines, depth+1)...)
}

// recorder keeps what is read until it is stopped.
type recorder struct {
	io.Reader
	seen    bytes.Buffer
	stopped bool
}

func (r *recorder) stop() { r.stopped, r.seen = true, bytes.Buffer{} }

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.stopped && r.seen.Len() <= maxTextBytes {
		r.seen.Write(p[:n])
	}
	return n, err
}
