package htmltext

import (
	"strings"
)

// sheet knows the classes and ids that the style sheets hide. Only a rule for
// a bare ".class" or "#id" hides; any rule that might show the same name undoes it.
type sheet struct {
	present bool
	// sizesTags says that some rule gives a font size to elements without a class.
	sizesTags     bool
	hidden, shown map[string]bool
}

// add takes in a style sheet and reports whether it hides anything.
// A conditional one, like a rule inside @media, can only show.
func (s *sheet) add(css string, conditional bool) (hides bool) {
	if !s.present {
		*s = sheet{present: true, hidden: map[string]bool{}, shown: map[string]bool{}}
	}
	depth := 0
	for block := range strings.SplitSeq(withoutComments(css), "}") {
		depth += strings.Count(block, "{")
		if open := strings.LastIndexByte(block, '{'); open >= 0 {
			selectors := block[strings.LastIndexAny(block[:open], "{;")+1 : open]
			hides = s.addRule(selectors, block[open+1:], conditional || depth > 1) || hides
		}
		depth = max(depth-1, 0)
	}
	return hides
}

func (s *sheet) addRule(selectors, declarations string, conditional bool) (hides bool) {
	var l look
	var b box
	l.applyStyle(declarations, &b)
	hiding := b.hidden() || l.invisible
	showing := !hiding && (strings.Contains(declarations, "display") || strings.Contains(declarations, "visib"))
	for selector := range strings.SplitSeq(selectors, ",") {
		selector = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(selector), "<!--"))
		last := strings.LastIndexAny(selector, ".#")
		switch {
		case last < 0:
			s.sizesTags = s.sizesTags || selector != "body" && strings.Contains(declarations, "font-size")
		case showing:
			s.shown[selector[last:]] = true
		case hiding && !conditional && !strings.ContainsAny(selector[:last], " .#[:>+~"):
			s.hidden[selector[last:]], hides = true, true
		}
	}
	return hides
}

func (s *sheet) hides(a *attributes) bool {
	if len(s.hidden) == 0 {
		return false
	}
	id := "#" + a.id
	hidden, shown := s.hidden[id], s.shown[id]
	for class := range strings.FieldsSeq(a.class) {
		name := "." + class
		hidden, shown = hidden || s.hidden[name], shown || s.shown[name]
	}
	return hidden && !shown
}

func withoutComments(css string) string {
	var kept strings.Builder
	for css != "" {
		before, after, _ := strings.Cut(css, "/*")
		kept.WriteString(before)
		_, css, _ = strings.Cut(after, "*/")
	}
	return kept.String()
}
