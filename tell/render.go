package tell

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/inert"
)

// Format describes a channel's text. The zero Format is plain text of any length.
type Format struct {
	// Limit is the most that the channel takes, after escaping. Zero is no limit.
	Limit int
	// Size measures text against Limit. By default it counts UTF-16 units,
	// which is safe for any limit given in characters.
	Size func(string) int
	// Escape keeps text from being read as the channel's markup.
	Escape func(string) string
	// Link writes the notice's link in the channel's markup. By default it stands bare.
	Link func(string) string
}

// Headline says what the thing is, in one inert line of at most 90 characters.
func (n Notice) Headline() string {
	name, _, _ := strings.Cut(inert.Label(n.From, maxLabel), " ‹")
	return label(strings.Trim(name, `"`), n.Title, maxHeadline)
}

// Body is the note and then the why, for a channel that shows [Notice.Headline] apart.
// To fit, the note is cut first, and the why only when it would take over half the room.
// What a stranger may have written is made inert, however n was made.
func (n Notice) Body(f Format) string { return n.render(f, "", "") }

// Message is the whole notice as one text: sender and title, then what [Notice.Body] gives,
// then the link, unless that would take over half the room.
func (n Notice) Message(f Format) string {
	link := n.SafeLink()
	if link != "" && f.Link != nil {
		link = f.Link(link)
	}
	if f.Limit > 0 && f.size(link) > f.Limit/2 {
		link = ""
	}
	return n.render(f, label(n.From, n.Title, 2*maxLabel), link)
}

// SafeLink is the notice's Link if that is a plain https address of at most 2,000 characters, or else empty.
func (n Notice) SafeLink() string { return safeLink(n.Link) }

func (n Notice) render(f Format, heading, link string) string {
	why := inert.Line(n.Why, maxWhy)
	note := inert.Paragraphs(n.Note, maxReport, inert.Label)
	text := func(heading, note, why string) string { return lines(f.escape(lines(heading, note, why)), link) }
	fits := func(heading, note, why string) bool {
		return f.Limit <= 0 || f.size(text(heading, note, why)) <= f.Limit
	}
	why = shorten(why, func(why string) bool {
		return fits(heading, note, why) || fits("", "", why) && f.size(f.escape(why)) <= f.Limit/2
	})
	heading = shorten(heading, func(heading string) bool { return fits(heading, inert.Cut(note, maxNote), why) })
	noteFits := func(note string) bool { return fits(heading, note, why) }
	items := list(len(n.Items), func(i int) string { return n.Items[i].itemLine() }, "\n", func(items string) bool {
		return within(maxReport)(items) && noteFits(items)
	})
	return text(heading, cmp.Or(items, shorten(note, noteFits)), why)
}

// label joins sender and title. When both are long the title has most of the room.
func label(from, title string, chars int) string {
	const separator = ": "
	title = inert.Label(title, min(chars, maxLabel))
	from = inert.Label(from, max(chars/3, chars-len(separator)-utf8.RuneCountInString(title)))
	if from != "" && title != "" {
		from += separator
	}
	return inert.Label(from+title, chars)
}

// shorten returns the longest cut of s that fits.
func shorten(s string, fits func(string) bool) string {
	if fits(s) {
		return s
	}
	chars := sort.Search(utf8.RuneCountInString(s), func(chars int) bool { return !fits(cutWord(s, chars+1)) })
	return cutWord(s, chars)
}

// cutWord cuts s, but not inside dotted words, where the half could be a link: "a.comb" is none, "a.com" is.
func cutWord(s string, chars int) string {
	cut := inert.Cut(s, chars)
	if i := strings.LastIndexAny(cut, ". \n"); cut != s && i >= 0 && cut[i] == '.' {
		return strings.TrimSuffix(cut[:i], "[") + "…"
	}
	return cut
}

func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

func (f Format) size(s string) int {
	if f.Size != nil {
		return f.Size(s)
	}
	return len(utf16.Encode([]rune(s)))
}

func (f Format) escape(s string) string {
	if f.Escape != nil {
		return f.Escape(s)
	}
	return s
}
