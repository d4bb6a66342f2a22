package mdmemory

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/lexis"
)

const byteOrderMark = "\ufeff"

// document is a file's lines, each with its own ending, and what they mean.
type document struct {
	bom, newline string
	// unended says that the file's last line had no ending.
	unended bool
	lines   []string
	bullets []bullet
	// ends gives the line before which each heading's own text stops.
	ends map[string]int
}

// bullet is one memory, on the lines from first up to end.
type bullet struct {
	id, section, text string
	// marker is all that stands before the text.
	marker     string
	first, end int
	// heads says that more blocks belong to it, so it is never merged away.
	heads bool
}

var (
	lineWithEnding = lexis.Pattern(`[^\r\n]*(\r\n|\r|\n)`)
	bulletMarker   = lexis.Pattern(`^\s*[-*+]\s+$`)
	checkbox       = lexis.Pattern(`^\[[ xX]\](\s|$)`)
)

func parse(data []byte) (*document, error) {
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text: save it with the encoding UTF-8")
	}
	doc := &document{newline: "\n", ends: map[string]int{}}
	body, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		doc.bom = byteOrderMark
	}
	if first := lineWithEnding().FindStringSubmatch(body); first != nil {
		doc.newline = first[1]
	}
	if doc.unended = body != "" && strings.TrimRight(body, "\r\n") == body; doc.unended {
		body += doc.newline
	}
	doc.lines = lineWithEnding().FindAllString(body, -1)
	newReader(doc).read()

	// Twins count from the end, so that the newest keeps its id when the others are merged into it.
	twins := map[string]int{}
	for i, b := range slices.Backward(doc.bullets) {
		id := ids.Hash(b.section, b.text)[:16]
		if twins[id]++; twins[id] > 1 {
			id += "-" + strconv.Itoa(twins[id])
		}
		doc.bullets[i].id = id
	}
	return doc, nil
}

func (doc *document) entries() []digest.Entry {
	prints := doc.fingerprints()
	entries := make([]digest.Entry, len(doc.bullets))
	for i, b := range doc.bullets {
		entries[i] = digest.Entry{ID: b.id, Text: b.text, Section: b.section, Place: doc.placeOf(b, prints).String()}
	}
	return entries
}

// reader walks the blocks of a document.
type reader struct {
	doc    *document
	source []byte
	// starts holds each line's offset in source.
	starts []int
}

func newReader(doc *document) *reader {
	r := &reader{doc: doc}
	matter := frontMatter(doc.lines)
	for i, line := range doc.lines {
		r.starts = append(r.starts, len(r.source))
		if i >= matter {
			// Pasted lists have no-break spaces, which are two bytes long.
			r.source = append(r.source, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\u00a0", "  ")...)
		}
		r.source = append(r.source, '\n')
	}
	return r
}

// frontMatter is how many lines of YAML or TOML open the file.
func frontMatter(lines []string) int {
	for _, fence := range []string{"---", "+++"} {
		isFence := func(line string) bool { return strings.TrimRight(line, " \t\r\n") == fence }
		if len(lines) > 0 && isFence(lines[0]) {
			if end := slices.IndexFunc(lines[1:], isFence); end >= 0 {
				return end + 2
			}
		}
	}
	return 0
}

func (r *reader) lineAt(offset int) int {
	line, exact := slices.BinarySearch(r.starts, offset)
	if !exact {
		line--
	}
	return line
}

func (r *reader) read() {
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(r.source))
	title := titleOf(root)
	var headings [6]string
	section := ""
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && node != title && heading.Lines().Len() > 0 {
			r.doc.ends[section] = r.lineAt(heading.Lines().At(0).Start)
			clear(headings[heading.Level-1:])
			headings[heading.Level-1] = strings.Join(strings.Fields(string(heading.Lines().Value(r.source))), " ")
			section = below(headings[:]...)
		}
		r.list(node, section)
	}
	r.doc.ends[section] = len(r.doc.lines)
}

// titleOf returns the heading that names the whole file, and so is no section.
func titleOf(root ast.Node) (title ast.Node) {
	first := true
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok {
			if heading.Level == 1 && !first {
				return nil
			}
			if first = false; heading.Level == 1 {
				title = node
			}
		}
	}
	return title
}

func below(path ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(path), func(name string) bool { return name == "" }), " / ")
}

func (r *reader) list(node ast.Node, section string) {
	if list, ok := node.(*ast.List); !ok || list.IsOrdered() {
		return
	}
	for item := node.FirstChild(); item != nil; item = item.NextSibling() {
		b, ok := r.bullet(item.FirstChild())
		if !ok {
			continue
		}
		b.section, b.heads = section, item.ChildCount() > 1
		r.doc.bullets = append(r.doc.bullets, b)
		for child := item.FirstChild(); child != nil; child = child.NextSibling() {
			r.list(child, below(section, b.text))
		}
	}
}

func (r *reader) bullet(block ast.Node) (b bullet, ok bool) {
	if block == nil || block.Kind() != ast.KindTextBlock && block.Kind() != ast.KindParagraph || block.Lines().Len() == 0 {
		return b, false
	}
	start := block.Lines().At(0).Start
	b.first = r.lineAt(start)
	b.marker, b.end = string(r.source[r.starts[b.first]:start]), b.first+1
	// Markdown would run on into a line that is not indented, but its writer meant prose.
	for b.end < b.first+block.Lines().Len() && strings.IndexAny(r.doc.lines[b.end], " \t\u00a0") == 0 {
		b.end++
	}
	b.text = unwrapped(strings.Join(r.doc.lines[b.first:b.end], "")[len(b.marker):])
	return b, b.text != "" && bulletMarker().MatchString(b.marker) && !checkbox().MatchString(b.text)
}

// unwrapped is text on one line.
func unwrapped(text string) string {
	var parts []string
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}
