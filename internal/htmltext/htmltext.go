// Package htmltext turns HTML into the text that a person sees.
//
// It works on tokens and builds no tree, so time and memory grow in step with the
// input however it is nested. Where it cannot tell whether text shows, it keeps it.
package htmltext

import (
	"strings"

	"golang.org/x/net/html"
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
	tokens *html.Tokenizer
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
	r := &renderer{tokens: html.NewTokenizer(strings.NewReader(source)), sheet: rules, open: newStack()}
	r.out.text.Grow(len(source) / 4)
	for {
		switch kind := r.tokens.Next(); kind {
		case html.ErrorToken:
			return r
		case html.TextToken:
			r.text(string(r.tokens.Text()))
		case html.StartTagToken, html.SelfClosingTagToken:
			name, more := r.tokens.TagName()
			var attrs attributes
			for more {
				var key, value []byte
				key, value, more = r.tokens.TagAttr()
				attrs.set(key, value)
			}
			r.start(atom.Lookup(name), &attrs, kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := r.tokens.TagName()
			r.end(atom.Lookup(name))
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

// rawText takes the content of an element, such as a style sheet, in which tags mean nothing.
func (r *renderer) rawText() string {
	if r.tokens.Next() != html.TextToken {
		return ""
	}
	return string(r.tokens.Text())
}

func (r *renderer) text(text string) {
	if r.awaited.Name != "" && strings.TrimSpace(text) != "" {
		r.awaited.Value = strings.TrimSpace(text)
		r.data, r.awaited = append(r.data, r.awaited), Property{}
	}
	switch look := &r.open.top().look; {
	case text == "":
	case look.visible():
		r.out.write(text, look)
	case !look.removed && strings.TrimSpace(text) == "":
		r.out.separate(space)
	}
}

func (r *renderer) start(tag atom.Atom, attrs *attributes, selfClosing bool) {
	if !selfClosing && r.consumeRaw(tag, attrs) {
		return
	}
	r.open.closeImplied(tag)
	e := element{tag: tag, look: r.open.top().look.inside(tag, attrs, r.sheet), item: r.open.top().item}
	r.microdata(&e, attrs)
	if !e.look.removed {
		r.out.separate(gapAround(tag))
	}
	if tag == atom.Img && e.look.visible() && saysSomething(attrs.alt) {
		r.out.write(attrs.alt, &e.look)
		r.out.separate(space)
	}
	if !selfClosing && !isVoid(tag) {
		r.open.push(e)
	}
	// A mail program runs no script, so what noscript holds is markup that shows.
	if selfClosing || tag == atom.Noscript {
		r.tokens.NextIsNotRawText()
	}
}

// consumeRaw takes the content of an element that holds no visible text.
func (r *renderer) consumeRaw(tag atom.Atom, attrs *attributes) bool {
	switch tag {
	case atom.Style, atom.Script, atom.Title, atom.Iframe, atom.Noembed, atom.Noframes:
	default:
		return false
	}
	switch content := r.rawText(); {
	case tag == atom.Style:
		conditional := attrs.media != "" && attrs.media != "all" && attrs.media != "screen"
		hides := r.sheet.add(content, conditional)
		r.lateRules = r.lateRules || hides && r.out.text.Len() > 0
	case tag == atom.Script && strings.Contains(strings.ToLower(attrs.kind), "ld+json"):
		r.data = appendJSONLD(r.data, content)
	}
	return true
}

func (r *renderer) end(tag atom.Atom) {
	if closed, ok := r.open.close(tag); !ok && r.open.top().look.removed || ok && closed.look.removed {
		return
	}
	r.out.separate(gapAround(tag))
}

// saysSomething tells a picture of a sentence from a logo or an icon.
func saysSomething(alt string) bool {
	return strings.Count(strings.TrimSpace(alt), " ") >= 2 && !strings.Contains(strings.ToLower(alt), "logo")
}
