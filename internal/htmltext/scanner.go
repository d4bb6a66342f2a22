package htmltext

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/checkins/checkins/internal/ascii"
)

// scanner cuts HTML into text and tags without copying it. html.Tokenizer, which copies
// every name and value, alone takes nearly as long as parsing the mail around the page.
// A fuzz test holds the two to the same tokens.
type scanner struct {
	source string
	at     int
}

func (s *scanner) rest() string { return s.source[s.at:] }

type tagKind int

const (
	noTag tagKind = iota // a comment, a declaration or the end of the input
	startTag
	selfClosingTag
	endTag
)

// text takes what precedes the next tag or comment.
func (s *scanner) text() string {
	end := 0
	for {
		if end += indexOrEnd(s.rest()[end:], '<'); end == len(s.rest()) || opensMarkup(s.rest()[end+1:]) {
			return html.UnescapeString(s.take(end))
		}
		end++
	}
}

func opensMarkup(after string) bool {
	return after != "" && (isLetter(after[0]) || after[0] == '!' || after[0] == '?' || after[0] == '/' && len(after) > 1)
}

// tag takes the markup that text stopped at, and gives each attribute to set, still escaped.
func (s *scanner) tag(set func(name, value string)) (atom.Atom, tagKind) {
	kind := startTag
	switch {
	case len(s.rest()) > 1 && isLetter(s.rest()[1]):
		s.take(len("<"))
	case len(s.rest()) > 2 && s.rest()[1] == '/' && isLetter(s.rest()[2]):
		s.take(len("</"))
		kind = endTag
	default:
		s.skipComment()
		return 0, noTag
	}
	name := lookUp(s.until(blank | slash | bracket))
	for {
		between := s.while(blank | slash)
		switch {
		case s.rest() == "":
			return 0, noTag
		case s.rest()[0] != '>':
			set(s.attribute())
			continue
		case kind == startTag && strings.HasSuffix(between, "/"):
			kind = selfClosingTag
		}
		s.take(len(">"))
		return name, kind
	}
}

func (s *scanner) attribute() (name, value string) {
	// A name may start with "=".
	name = s.take(1 + span(s.rest()[1:], blank|slash|bracket|equals, false))
	if s.while(blank); !s.skip('=') {
		return name, ""
	}
	if s.while(blank); s.rest() == "" || s.rest()[0] != '"' && s.rest()[0] != '\'' {
		return name, s.until(blank | bracket)
	}
	quote := s.take(1)[0]
	value = s.take(indexOrEnd(s.rest(), quote))
	s.skip(quote)
	return name, value
}

func (s *scanner) skipComment() {
	dashed := strings.HasPrefix(s.rest(), "<!--")
	for end := 0; ; end++ {
		end += indexOrEnd(s.rest()[end:], '>')
		comment := s.rest()[:end]
		if !dashed || end == len(s.rest()) || strings.HasSuffix(comment, "--") || strings.HasSuffix(comment[len("<!--"):], "--!") {
			s.take(end)
			s.skip('>')
			return
		}
	}
}

// raw takes the content of an element, such as a style sheet, in which tags mean nothing.
func (s *scanner) raw(tag atom.Atom) string {
	closing := "</" + tag.String()
	for end := 0; ; end++ {
		end += indexOrEnd(s.rest()[end:], '<')
		after := end + len(closing)
		if after >= len(s.rest()) {
			return s.take(len(s.rest()))
		}
		if strings.EqualFold(s.rest()[end:after], closing) && classOf[s.rest()[after]]&(blank|slash|bracket) != 0 {
			return s.take(end)
		}
	}
}

func (s *scanner) take(n int) string {
	s.at += n
	return s.source[s.at-n : s.at]
}

func (s *scanner) skip(c byte) bool {
	if s.at == len(s.source) || s.source[s.at] != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) while(set class) string { return s.take(span(s.rest(), set, true)) }
func (s *scanner) until(set class) string { return s.take(span(s.rest(), set, false)) }

// class is a set of the characters that divide a tag.
type class uint8

const (
	blank class = 1 << iota
	slash
	bracket
	equals
)

var classOf = [256]class{' ': blank, '\t': blank, '\n': blank, '\r': blank, '\f': blank, '/': slash, '>': bracket, '=': equals}

// span counts the leading bytes that are inside the set, or outside it.
func span(text string, set class, inside bool) int {
	for i := range len(text) {
		if (classOf[text[i]]&set != 0) != inside {
			return i
		}
	}
	return len(text)
}

func indexOrEnd(text string, c byte) int {
	if i := strings.IndexByte(text, c); i >= 0 {
		return i
	}
	return len(text)
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// nameBuffer has room for the name of any tag or attribute that matters.
type nameBuffer [16]byte

// lookUp knows the names of tags in any case. It returns 0 for others.
func lookUp(name string) atom.Atom {
	var buffer nameBuffer
	if len(name) > len(buffer) {
		return 0
	}
	return atom.Lookup(ascii.AppendLower(buffer[:0], name))
}
