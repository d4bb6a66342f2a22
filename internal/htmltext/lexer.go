package htmltext

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/html"
)

// lexer gives tokens as slices of the source. It is not x/net/html's, which is three times
// slower, and takes quadratic time on the tags that follow one with a great many attributes.
type lexer struct {
	source string
	// input holds a copy of the source, which the library rewrites as it goes.
	input  *parse.Input
	tokens *lex.Lexer
}

func newLexer(source string) lexer {
	input := parse.NewInputBytes(append(make([]byte, 0, len(source)+1), source...))
	return lexer{source, input, lex.NewLexer(input)}
}

// next returns the next token outside a tag. A tag is given by its name.
func (l *lexer) next() (lex.TokenType, string) {
	name := l.prepare()
	kind, token := l.tokens.Next()
	if kind == lex.TextToken {
		return kind, l.ending(token)
	}
	return kind, name
}

// ending returns the source of the bytes that the input has just passed.
func (l *lexer) ending(token []byte) string {
	end := l.input.Offset()
	return l.source[end-len(token) : end]
}

// prepare returns the name of the coming tag, and rewrites what the library would read unlike a browser.
// It would take embedded XML, "<!-->" and "<![CDATA[" to an end that may never come, and so swallow the page.
func (l *lexer) prepare() (name string) {
	at := l.input.Offset()
	rest, coming := l.source[at:], l.input.Bytes()[at:]
	switch {
	case len(rest) < len("<p>") || rest[0] != '<':
		return ""
	case rest[1] == '/':
		return tagName(rest[len("</"):])
	case rest[1] == '!':
		if strings.HasPrefix(rest, "<!-->") || strings.HasPrefix(rest, "<!--->") || rest[2] == '[' {
			coming[2] = ' '
		}
		return ""
	case rest[1]|0x20 < 'a' || rest[1]|0x20 > 'z':
		return ""
	}
	name = tagName(rest[len("<"):])
	if end := len("<") + len(name); strings.HasPrefix(rest[end:], "/") && !strings.HasPrefix(rest[end:], "/>") {
		coming[end] = ' '
	}
	if len(name) >= len("svg") && len(name) <= len("math") &&
		(strings.EqualFold(name, "svg") || strings.EqualFold(name, "math") || strings.EqualFold(name, "xml")) {
		coming[1] = 'z'
	}
	return name
}

// attributes reads the rest of a start tag. It reports false if the source ends first.
func (l *lexer) attributes(a *attributes) (selfClosing, ok bool) {
	for {
		kind, _ := l.tokens.Next()
		if kind != lex.AttributeToken {
			return kind == lex.StartTagVoidToken, kind != lex.ErrorToken
		}
		name, value := l.tokens.AttrKey(), l.ending(l.tokens.AttrVal())
		for len(name) > 0 && name[0] == '/' {
			name = name[1:]
		}
		switch quoted := len(value) >= len(`""`) && (value[0] == '"' || value[0] == '\''); {
		case quoted && len(name) == 0:
			// With no name before it, a quotation mark opens no value.
			l.skip(len(`"`) - len(value))
		case quoted:
			a.set(name, value[1:len(value)-1])
		default:
			a.set(name, value)
		}
	}
}

// rawText takes the content of the element just opened, such as a style sheet, in which tags mean nothing.
func (l *lexer) rawText(name string) string {
	l.noRawText()
	rest, end := l.source[l.input.Offset():], 0
	for piece := range strings.SplitSeq(rest, "</") {
		if end > 0 && strings.EqualFold(tagName(piece), name) {
			break
		}
		end += len(piece) + len("</")
	}
	text := rest[:end-len("</")]
	l.skip(len(text))
	return text
}

// noRawText has what follows read as markup, whichever element was just opened.
func (l *lexer) noRawText() { *l.tokens = *lex.NewLexer(l.input) }

func (l *lexer) skip(n int) {
	l.input.Move(n)
	l.input.Skip()
}

// tagName returns the name that the inside of a tag starts with.
func tagName(text string) string {
	for i := range len(text) {
		switch text[i] {
		case ' ', '\t', '\n', '\f', '\r', '/', '>':
			return text[:i]
		}
	}
	return text
}
