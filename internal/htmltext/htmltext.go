// Package htmltext turns HTML into the text that a person sees.
//
// It works on tokens and builds no tree, so time and memory grow in step with the
// input however it is nested. Where it cannot tell whether text shows, it keeps it.
package htmltext

import (
	"bytes"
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
	for {
		switch kind := r.tokens.Next(); kind {
		case html.ErrorToken:
			return r
		case html.TextToken:
			r.text(r.tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			r.start(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := r.tokens.TagName()
			r.end(atom.Lookup(name))
		}
	}
}

func (r *renderer) text(text []byte) {
	if r.awaited.Name != "" && len(bytes.TrimSpace(text)) > 0 {
		r.awaited.Value = string(bytes.TrimSpace(text))
		r.data, r.awaited = append(r.data, r.awaited), Property{}
	}
	if look := r.open.top().look; look.visible() {
		r.out.write(text, look)
	} else if !look.removed && len(bytes.TrimSpace(text)) == 0 {
		r.out.separate(space)
	}
}

func (r *renderer) start(selfClosing bool) {
	name, more := r.tokens.TagName()
	tag := atom.Lookup(name)
	attrs := readAttributes(r.tokens, more)
	if selfClosing || tag == atom.Noscript {
		r.tokens.NextIsNotRawText()
	} else if r.consumeRaw(tag, &attrs) {
		return
	}
	r.open.closeImplied(tag)
	e := element{tag: tag, look: r.open.top().look.inside(tag, &attrs, r.sheet), item: r.open.top().item}
	r.microdata(&e, &attrs)
	if !e.look.removed {
		r.out.separate(gapAround(tag))
	}
	if tag == atom.Img && e.look.visible() && saysSomething(attrs.alt) {
		r.out.write(attrs.alt, e.look)
		r.out.separate(space)
	}
	if !selfClosing && !isVoid(tag) {
		r.open.push(e)
	}
}

// consumeRaw takes the content of an element that holds no visible text.
func (r *renderer) consumeRaw(tag atom.Atom, attrs *attributes) bool {
	switch tag {
	case atom.Style, atom.Script, atom.Title, atom.Iframe, atom.Noembed, atom.Noframes:
	default:
		return false
	}
	isData := bytes.Contains(bytes.ToLower(attrs.kind), []byte("ld+json"))
	conditional := len(attrs.media) > 0 && string(attrs.media) != "all" && string(attrs.media) != "screen"
	if r.tokens.Next() != html.TextToken {
		return true
	}
	switch {
	case tag == atom.Style:
		hides := r.sheet.add(string(r.tokens.Text()), conditional)
		r.lateRules = r.lateRules || hides && r.out.text.Len() > 0
	case tag == atom.Script && isData:
		r.data = appendJSONLD(r.data, r.tokens.Text())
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
func saysSomething(alt []byte) bool {
	return bytes.Count(bytes.TrimSpace(alt), []byte(" ")) >= 2 && !bytes.Contains(bytes.ToLower(alt), []byte("logo"))
}

// attributes are valid until the next token.
type attributes struct {
	style, class, id, kind, alt, media []byte
	color, background                  []byte
	itemProp, itemType, value          []byte
	hidden, backgroundImage            bool
}

func readAttributes(tokens *html.Tokenizer, more bool) (a attributes) {
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "style":
			a.style = value
		case "class":
			a.class = value
		case "id":
			a.id = value
		case "type":
			a.kind = value
		case "alt":
			a.alt = value
		case "media":
			a.media = value
		case "color", "text":
			a.color = value
		case "bgcolor":
			a.background = value
		case "background":
			a.backgroundImage = true
		case "hidden":
			a.hidden = true
		case "itemprop":
			a.itemProp = value
		case "itemtype":
			a.itemType = value
		case "content", "datetime", "href":
			a.value = value
		}
	}
	return a
}
