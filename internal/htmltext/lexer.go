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

// next returns the next token outside a tag.
func (l *lexer) next() (lex.TokenType, string) {
	l.readAsBrowsersDo()
	kind, token := l.tokens.Next()
	return kind, l.ending(token)
}

// ending returns the source of the bytes that the input has just passed.
func (l *lexer) ending(token []byte) string {
	end := l.input.Offset()
	return l.source[end-len(token) : end]
}

// readAsBrowsersDo disguises the coming token if the library would read on to an end that may never
// come, and so swallow the page. Embedded XML becomes an ordinary tag, and "<!-->" or "<![" a short comment.
func (l *lexer) readAsBrowsersDo() {
	at := l.input.Offset()
	rest, coming := l.source[at:], l.input.Bytes()[at:]
	if len(rest) < len("<svg") || rest[0] != '<' {
		return
	}
	switch rest[1] | 0x20 {
	case 's', 'm', 'x':
		name := tagName(rest[1:])
		if strings.EqualFold(name, "svg") || strings.EqualFold(name, "math") || strings.EqualFold(name, "xml") {
			coming[1] = 'z'
		}
	case '!':
		if strings.HasPrefix(rest, "<!-->") || strings.HasPrefix(rest, "<!--->") || rest[2] == '[' {
			coming[2] = ' '
		}
	}
}

// attributes reads the rest of a start tag. It reports false if the source ends first.
func (l *lexer) attributes(a *attributes) (selfClosing, ok bool) {
	for {
		kind, _ := l.tokens.Next()
		if kind != lex.AttributeToken {
			return kind == lex.StartTagVoidToken, kind != lex.ErrorToken
		}
		a.set(l.tokens.AttrKey(), l.ending(l.tokens.AttrVal()))
	}
}

// rawText takes the content of the element just opened, such as a style sheet, in which tags mean nothing.
func (l *lexer) rawText(name string) string {
	if rest := l.source[l.input.Offset():]; strings.HasPrefix(rest, "</") && strings.EqualFold(tagName(rest[len("</"):]), name) {
		return ""
	}
	_, text := l.tokens.Next()
	return l.ending(text)
}

// noRawText has what follows read as markup, whichever element was just opened.
func (l *lexer) noRawText() { *l.tokens = *lex.NewLexer(l.input) }

// tagName returns the name that the inside of a tag starts with.
func tagName(text string) string {
	for i := range len(text) {
		if c := text[i]; c <= ' ' || c == '/' || c == '>' {
			return text[:i]
		}
	}
	return text
}
