// Package mailtext turns the bytes of a mail into a [sources.Thing]: what a person
// would see of it, without what carries no meaning. Every mail source uses it.
//
// Nothing is dropped for its position, so news at the very end still reaches the
// judge. docs/mail.md describes what is kept and the limits.
package mailtext

import (
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/echo"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
)

// MaxBytes is the most of one mail that [Read] takes in. A mail that reaches it
// is marked as cut, so a source need fetch no more.
const MaxBytes = 64 << 20

// Read reads one mail. The times of invitations are written in zone, or in UTC if it is nil.
//
// It never fails: a mail that cannot be read has Problem set, and the sender and
// subject if those were legible. The caller sets ID, At and Link.
func Read(r io.Reader, zone *time.Location) sources.Thing {
	if zone == nil {
		zone = time.UTC
	}
	in := open(r)
	defer in.release()
	thing := sources.Thing{Kind: sources.KindMail}
	h, err := readHeader(&in.lines)
	if err != nil {
		thing.Problem = "the mail could not be read: " + err.Error()
		return thing
	}
	thing.From, thing.Title = h.sender(), h.subject()

	w := newWalker(zone, &in.part)
	lines := w.message(h, thing.Title, &in.lines, 0)
	text := join(merge([][]line{w.remarks, lines}))
	switch {
	case in.failed():
		thing.Problem = "the mail could not be read: " + errInterrupted.Error()
		return thing
	case in.full():
		w.leaveOut(errTooLarge)
	}
	if text == "" && len(w.invitations) == 0 && w.leftOut != nil {
		thing.Problem = "the mail could not be read: " + w.leftOut.Error()
	}
	thing.Fingerprint = fingerprint(h, thing, w.identity(text))
	thing.Topics = topics(h, thing, text, w.bookings)
	thing.Text, thing.Cut = truncate(w.withInvitations(h.automaticNote()+text), sources.MaxText)
	thing.Cut = thing.Cut || w.leftOut != nil
	return thing
}

func fingerprint(h header, thing sources.Thing, content string) string {
	id := firstID(h.Get("Message-Id"))
	if notice, ok := echo.NoticeID(id); ok {
		return echo.Fingerprint(notice)
	}
	if id == "" {
		// Without an id, only the date tells today's alarm from yesterday's.
		id = h.Get("Date")
	}
	return "mail:" + ids.Hash(id, thing.From, thing.Title, content)
}

// truncate keeps the first limit characters.
func truncate(text string, limit int) (kept string, cut bool) {
	if len(text) <= limit {
		return text, false
	}
	end := 0
	for ; limit > 0 && end < len(text); limit-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return strings.Clone(text[:end]), end < len(text)
}
