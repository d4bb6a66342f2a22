package mdmemory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/digest"
)

func cannot(reason string) error { return fmt.Errorf("%w: %s", checkin.ErrInvalid, reason) }

// apply returns the file after an edit. It reads its own result back, so a text that
// Markdown would take for something else can never disturb the rest.
func (doc *document) apply(edit digest.Edit) ([]byte, error) {
	for _, usePlaces := range []bool{true, false} {
		w := doc.newRewrite()
		if err := w.plan(edit, usePlaces); err != nil {
			return nil, err
		}
		data := w.bytes()
		if result, err := parse(data); err == nil && w.gave(result) {
			return data, nil
		}
	}
	return nil, cannot("the text would not read back as a bullet line: it may start as a heading or a list does, or the file may end inside code")
}

type content struct{ section, text string }

func (doc *document) contents() map[content]int {
	counts := map[content]int{}
	for _, b := range doc.bullets {
		counts[content{b.section, b.text}]++
	}
	return counts
}

// gave reports whether result holds what the edit meant it to. Bullets that moved up have another section.
func (w *rewrite) gave(result *document) bool {
	if len(w.outdent) == 0 {
		return maps.Equal(result.contents(), w.expected)
	}
	texts := func(contents map[content]int) map[string]int {
		counts := map[string]int{}
		for c, n := range contents {
			counts[c.text] += n
		}
		return counts
	}
	return maps.Equal(texts(result.contents()), texts(w.expected))
}

// rewrite is an edit in terms of lines.
type rewrite struct {
	*document
	prints   []uint16
	expected map[content]int
	dropped  map[int]bool
	// inserted holds the text that goes before a line, and opened the same for sections with no bullet yet.
	inserted map[int][]string
	opened   map[string][]string
	// tails gives, for a section, where one more bullet goes.
	tails map[string]bullet
	// outdent is how many spaces or tabs a line loses, because an item above it is gone.
	outdent map[int]int
}

func (doc *document) newRewrite() *rewrite {
	w := &rewrite{
		document: doc, prints: doc.fingerprints(), expected: doc.contents(),
		dropped: map[int]bool{}, inserted: map[int][]string{}, opened: map[string][]string{}, tails: map[string]bullet{},
		outdent: map[int]int{},
	}
	for _, b := range doc.bullets {
		w.tails[below(b.section, b.text)] = bullet{end: b.end, marker: strings.Repeat(" ", len(b.marker)) + "- "}
		if !b.heads {
			w.tails[b.section] = b
		} else if _, ok := w.tails[b.section]; !ok {
			w.tails[b.section] = bullet{end: b.first, marker: b.marker}
		}
	}
	return w
}

func (w *rewrite) plan(edit digest.Edit, usePlaces bool) error {
	byID := make(map[string]bullet, len(w.bullets))
	for _, b := range w.bullets {
		byID[b.id] = b
	}
	vacant := map[string]bullet{}
	for _, entry := range edit.Remove {
		b, ok := byID[entry.ID]
		if !ok || b.text != entry.Text {
			return digest.ErrConflict
		}
		delete(byID, entry.ID)
		vacant[entry.ID] = b
		w.remove(b)
	}
	for _, entry := range edit.Add {
		entry.Text = unwrapped(entry.Text)
		w.expected[content{entry.Section, entry.Text}]++
		var p place
		placed := usePlaces && json.Unmarshal([]byte(entry.Place), &p) == nil
		if b, ok := vacant[entry.ID]; ok && b.section == entry.Section {
			if b.text == entry.Text {
				p = w.placeOf(b, w.prints)
				delete(vacant, entry.ID)
			}
			w.inserted[b.first] = append(w.inserted[b.first], w.line(p, b.marker, entry.Text))
		} else {
			w.add(entry, p, placed)
		}
	}
	for _, b := range vacant {
		if b.heads && len(edit.Add) > 0 {
			return cannot("other lines of the file stand under this memory: edit the file instead")
		} else if b.heads {
			w.lift(b)
		}
	}
	return nil
}

// lift moves the lines under a removed bullet up to its level.
func (w *rewrite) lift(b bullet) {
	own, by := indent(b.marker), 0
	for at := b.end; at < len(w.lines); at++ {
		if strings.TrimSpace(w.lines[at]) == "" {
			continue
		}
		if indent(w.lines[at]) <= own {
			return
		}
		by = cmp.Or(by, indent(w.lines[at])-own)
		w.outdent[at] += by
	}
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (w *rewrite) remove(b bullet) {
	for line := b.first; line < b.end; line++ {
		w.dropped[line] = true
	}
	if key := (content{b.section, b.text}); w.expected[key] == 1 {
		delete(w.expected, key)
	} else {
		w.expected[key]--
	}
}

func (w *rewrite) add(entry digest.Entry, p place, placed bool) {
	tail, ok := w.tails[entry.Section]
	if _, same := p.written(entry.Text); placed && same {
		if at, found := p.find(w.prints); found {
			tail.end, ok = at, true
		}
	}
	if ok {
		w.inserted[tail.end] = append(w.inserted[tail.end], w.line(p, tail.marker, entry.Text))
	} else {
		w.opened[entry.Section] = append(w.opened[entry.Section], w.line(place{}, "- ", entry.Text))
	}
}

func (w *rewrite) line(p place, marker, text string) string {
	if raw, ok := p.written(text); ok {
		return raw
	}
	return marker + text + w.newline
}

// open starts a list at the end of a heading's own text, or under a new heading at the end of the file.
func (w *rewrite) open(section string) {
	at, headed := w.ends[section]
	block := w.opened[section]
	if !headed {
		at, block = len(w.lines), slices.Insert(block, 0, "## "+section+w.newline, w.newline)
	}
	if len(w.inserted[at]) > 0 || at > 0 && strings.TrimSpace(w.lines[at-1]) != "" {
		block = slices.Insert(block, 0, w.newline)
	}
	if at < len(w.lines) {
		block = append(block, w.newline)
	}
	w.inserted[at] = append(w.inserted[at], block...)
}

func (w *rewrite) bytes() []byte {
	sections := slices.Sorted(maps.Keys(w.opened))
	for _, existing := range []bool{true, false} {
		for _, section := range sections {
			if _, headed := w.ends[section]; headed == existing {
				w.open(section)
			}
		}
	}
	var body strings.Builder
	for at := range len(w.lines) + 1 {
		body.WriteString(strings.Join(w.inserted[at], ""))
		if at < len(w.lines) && !w.dropped[at] {
			body.WriteString(w.lines[at][min(w.outdent[at], indent(w.lines[at])):])
		}
	}
	text := body.String()
	if w.unended {
		text = strings.TrimSuffix(text, w.newline)
	}
	return []byte(w.bom + text)
}
