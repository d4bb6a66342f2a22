package tell

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/sources"
)

// stranger makes the words of a thing, and a judge's words about it, fit for a notice.
type stranger struct {
	thing sources.Thing
	// orders are those that asked for the thing.
	orders []string
}

func (s stranger) notice(kind Kind) Notice {
	return Notice{
		Kind:       kind,
		From:       s.clean(s.thing.From, maxLabel, inert.Name),
		Title:      cmp.Or(s.clean(s.thing.Title, maxLabel, inert.Name), "(no title)"),
		Link:       safeLink(s.thing.Link),
		Unverified: s.thing.Sender == sources.Failed,
	}
}

func (s stranger) note(note string) string {
	if s.isBounce() {
		note = inert.KeepAddresses(note, s.thing.Title+"\n"+s.thing.Text)
	}
	return s.clean(note, maxNote, inert.Note)
}

// clean masks before it cuts, as half a number is no longer recognised.
func (s stranger) clean(text string, chars int, makeInert func(string, int) string) string {
	whole := makeInert(text, 2*maxWhy)
	text = whole
	if s.thing.Sender == sources.Failed {
		text = inert.DropNumbers(text)
	}
	if !slices.ContainsFunc(s.orders, inert.AsksForCodes) {
		text = inert.MaskKnownCodes(text, s.thing.Title, s.thing.Text)
	}
	if text == whole && utf8.RuneCountInString(text) <= chars {
		return text // It is inert already.
	}
	return makeInert(text, chars)
}

// isBounce goes by the marks of a mail that a server wrote, and by the mailboxes that servers write from.
func (s stranger) isBounce() bool {
	from := strings.ToLower(s.thing.From)
	return s.thing.Thread.Automatic || strings.Contains(from, "mailer-daemon") || strings.Contains(from, "postmaster")
}
