// Package htmltext turns HTML into the text that a person sees.
//
// It works on tokens and builds no tree, so time and memory grow in step with the
// input however it is nested. Where it cannot tell whether text shows, it keeps it.
package htmltext

import (
	"html"
	"strings"

	lex "github.com/tdewolff/parse/v2/html"
	"golang.org/x/net/html/atom"
)

// Document is what a piece of HTML holds.
type Document struct {
	// Text has one line for each block. Lines of a quoted mail start with "> ".
	Text string
	// Data is the schema.org data, from JSON-LD and microdata, in document order.
	Data []Property
}

// Text returns the visible text of UTF-8 HTML, one line for each block,
// without styles, scripts, hidden elements or the addresses of links.
func Text(source string) string { return Read(source).Text }

// Read is [Text] with the structured data as well.
func Read(source string) Document {
	r := render(source, &sheet{})
	if r.lateRules {
		r = render(source, r.sheet)
	}
	return Document{Text: strings.TrimSpace(r.out.text.String()), Data: r.data}
}

type renderer struct {
	tokens lexer
	sheet  *sheet
	open   stack
	out    writer
	data   []Property
	// awaited is the microdata property whose value is the next text.
	awaited Property
	// lateRules says that a style sheet came after text that it may hide.
	lateRules bool
}

func render(source string, rules *sheet) *renderer {
	r := &renderer{tokens: newLexer(source), sheet: rules, open: newStack()}
	r.out.text.Grow(len(source) / 4)
	for {
		switch kind, token := r.tokens.next(); kind {
		case lex.ErrorToken:
			return r
		case lex.TextToken:
			r.text(html.UnescapeString(token))
		case lex.StartTagToken:
			var attrs attributes
			if selfClosing, ok := r.tokens.attributes(&attrs); ok {
				r.start(r.open.kinds.of(token), &attrs, selfClosing)
			}
		case lex.EndTagToken:
			r.end(r.open.kinds.of(token))
		default:
		}
	}
}

func (r *renderer) text(text string) {
	if r.awaited.Name != "" && strings.TrimSpace(text) != "" {
		r.awaited.Value = strings.TrimSpace(text)
		r.data, r.awaited = append(r.data, r.awaited), Property{}
	}
	switch look := &r.open.top().look; {
	case look.visible():
		r.out.write(text, look)
	case !look.removed && strings.TrimSpace(text) == "":
		r.out.separate(space)
	}
}

func (r *renderer) start(k *kind, attrs *attributes, selfClosing bool) {
	if selfClosing {
		r.tokens.noRawText()
	} else if r.consumeRaw(k.tag, attrs) {
		return
	}
	r.open.closeImplied(k)
	e := r.open.push(k)
	e.look.enter(k.tag, attrs, r.sheet)
	r.microdata(e, attrs)
	if !e.look.removed {
		r.out.separate(k.gap)
	}
	if k.tag == atom.Img && e.look.visible() && saysSomething(attrs.alt) {
		r.out.write(attrs.alt, &e.look)
		r.out.separate(space)
	}
	if selfClosing || k.void || len(r.open.elements) > maxDepth {
		r.open.pop()
	}
}

// consumeRaw takes the content of an element that holds no visible text.
func (r *renderer) consumeRaw(tag atom.Atom, attrs *attributes) bool {
	switch tag {
	case atom.Style, atom.Script, atom.Title, atom.Iframe, atom.Noembed, atom.Noframes:
	default:
		return false
	}
	switch content := r.tokens.rawText(tag.String()); {
	case tag == atom.Style:
		conditional := attrs.media != "" && attrs.media != "all" && attrs.media != "screen"
		hides := r.sheet.add(content, conditional)
		r.lateRules = r.lateRules || hides && r.out.text.Len() > 0
	case tag == atom.Script && strings.Contains(strings.ToLower(attrs.kind), "ld+json"):
		r.data = appendJSONLD(r.data, content)
	}
	return true
}

func (r *renderer) end(k *kind) {
	if removed := r.open.close(k); !removed {
		r.out.separate(k.gap)
	}
}

// saysSomething tells a picture of a sentence from a logo or an icon.
func saysSomething(alt string) bool {
	return strings.Count(strings.TrimSpace(alt), " ") >= 2 && !strings.Contains(strings.ToLower(alt), "logo")
}
