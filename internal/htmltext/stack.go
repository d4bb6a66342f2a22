package htmltext

import "golang.org/x/net/html/atom"

// maxDepth bounds the open elements. Deeper ones look like their parent.
const maxDepth = 10_000

type element struct {
	tag  atom.Atom
	look look
	// item is the microdata property that the element is part of.
	item string
	// outer is the place of the nearest enclosing element with the same tag.
	outer int
}

// stack holds the open elements and closes them as a browser would, so that
// a hidden element that is left open does not hide the rest of the page.
type stack struct {
	elements  []element
	innermost map[atom.Atom]int
}

func newStack() stack {
	return stack{
		elements:  append(make([]element, 0, 32), element{look: look{background: white}}),
		innermost: map[atom.Atom]int{},
	}
}

func (s *stack) top() *element { return &s.elements[len(s.elements)-1] }

func (s *stack) push(e element) {
	if len(s.elements) < maxDepth {
		e.outer, s.innermost[e.tag] = s.innermost[e.tag], len(s.elements)
		s.elements = append(s.elements, e)
	}
}

// close ends the innermost element with tag, unless that lies outside the current table.
func (s *stack) close(tag atom.Atom) (element, bool) {
	at := len(s.elements) - 1
	if s.top().tag != tag {
		if at = s.innermost[tag]; at < s.innermost[atom.Table] {
			return element{}, false
		}
	}
	if at == 0 {
		return element{}, false
	}
	closed := s.elements[at]
	for len(s.elements) > at {
		s.innermost[s.top().tag] = s.top().outer
		s.elements = s.elements[:len(s.elements)-1]
	}
	return closed, true
}

// closeImplied ends the elements whose end tag may be left out before tag.
func (s *stack) closeImplied(tag atom.Atom) {
	switch tag {
	case atom.Tr:
		s.close(atom.Td)
		s.close(atom.Th)
		s.close(atom.Tr)
	case atom.Td, atom.Th:
		s.close(atom.Td)
		s.close(atom.Th)
	case atom.Li:
		if s.innermost[atom.Li] > max(s.innermost[atom.Ul], s.innermost[atom.Ol]) {
			s.close(atom.Li)
		}
	case atom.Dd, atom.Dt:
		s.close(atom.Dd)
		s.close(atom.Dt)
	case atom.A, atom.Option:
		s.close(tag)
	case atom.Br:
	default:
		if gapAround(tag) == newline {
			s.close(atom.P)
		}
	}
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func gapAround(tag atom.Atom) gap {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr,
		atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table,
		atom.Tr, atom.Ul:
		return newline
	case atom.Td, atom.Th, atom.Img, atom.Button, atom.Option:
		return space
	}
	return none
}
