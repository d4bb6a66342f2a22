package inert

import (
	"regexp"
	"strings"
	"sync"
)

// pattern compiles expr on first use, so that importing the package costs nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	angled   = pattern(`<([^\s<>][^<>]*)>`)
	openTag  = pattern(`<([\pL/!?@#])`)
	emphasis = pattern(`(^|[^\pL\pN*_~|])(?:` + between(`\*`, 1) + `|` + between(`_`, 1) + `|` +
		between(`~`, 1) + `|` + between(`\|`, 2) + `)($|[^\pL\pN*_~|])`)
	lineMark = pattern(`^(?:(?:#{1,6}|-#|>+) +)+`)

	htmlTag      = pattern(`(?i)</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|<!--.*?-->`)
	chatToken    = pattern(`<[!@#][^<>]*>`)
	markdownLink = pattern(`!?\[([^\[\]]*)\]\([^()]*\)`)
	mention      = pattern(`(^|[^\pL\pN])@+([\pL_])`)
)

// between matches words that have at least n marks on each side.
func between(mark string, n int) string {
	marks := strings.Repeat(mark, n) + "+"
	edge := `[^\s` + mark + `]`
	return marks + `(` + edge + `(?:[^` + mark + `]*` + edge + `)?)` + marks
}

// plain keeps every word of s and takes away what would make it HTML or Markdown.
func plain(s string) string {
	s = angled().ReplaceAllString(s, "‹$1›")
	s = openTag().ReplaceAllString(s, "‹$1")
	if strings.ContainsAny(s, "*_~|") {
		s = emphasis().ReplaceAllString(s, "$1$2$3$4$5$6")
	}
	s = lineMark().ReplaceAllString(s, "")
	s = strings.ReplaceAll(s, "`", "'")
	return strings.ReplaceAll(s, "](", "] (")
}

// dropMarkup removes tags, link targets, code marks and the signs of mentions.
func dropMarkup(s string) string {
	s = htmlTag().ReplaceAllString(s, " ")
	s = chatToken().ReplaceAllString(s, " ")
	s = markdownLink().ReplaceAllString(s, "$1")
	s = mention().ReplaceAllString(s, "$1$2")
	return strings.ReplaceAll(s, "`", "")
}
