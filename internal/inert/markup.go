package inert

import (
	"strings"

	"github.com/checkins/checkins/internal/pattern"
)

var (
	angled   = pattern.Lazy(`<([^\s<>][^<>]*)>`)
	openTag  = pattern.Lazy(`<([\pL/!?@#])`)
	emphasis = pattern.Lazy(`(^|[^\pL\pN*_~|])(?:` + between(`\*`, 1) + `|` + between(`_`, 1) + `|` +
		between(`~`, 1) + `|` + between(`\|`, 2) + `)($|[^\pL\pN*_~|])`)
	lineMark = pattern.Lazy(`^(?:(?:#{1,6}|-#|>+) +)+`)

	htmlTag      = pattern.Lazy(`(?i)</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|<!--.*?-->`)
	chatToken    = pattern.Lazy(`<[!@#][^<>]*>`)
	markdownLink = pattern.Lazy(`!?\[([^\[\]]*)\]\([^()]*\)`)
	mention      = pattern.Lazy(`(^|[^\pL\pN])@+([\pL_])`)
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
	if strings.ContainsAny(s, "[@") {
		s = markdownLink().ReplaceAllString(s, "$1")
		s = mention().ReplaceAllString(s, "$1$2")
	}
	return strings.ReplaceAll(s, "`", "")
}
