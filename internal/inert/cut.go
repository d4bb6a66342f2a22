// Package inert makes a stranger's text safe to show: short, visible, and with nothing to tap.
//
// Limits count code points, so a result has at most four bytes for each. Every function
// returns its own result unchanged.
package inert

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const ellipsis = "…"

// Cut returns s as valid UTF-8 of at most chars characters. What is too long
// ends, after a whole grapheme cluster, in an ellipsis that counts as one.
func Cut(s string, chars int) string {
	if chars <= 0 {
		return ""
	}
	s = head(strings.ToValidUTF8(s, "\uFFFD"), chars+1)
	if utf8.RuneCountInString(s) <= chars {
		return s
	}
	room, end := len(head(s, chars-1)), 0
	for clusters := uniseg.NewGraphemes(s); clusters.Next(); {
		_, to := clusters.Positions()
		if to > room {
			break
		}
		end = to
	}
	return strings.TrimRightFunc(s[:end], unicode.IsSpace) + ellipsis
}

// head is the first chars code points of s.
func head(s string, chars int) string {
	for i := range s {
		if chars == 0 {
			return s[:i]
		}
		chars--
	}
	return s
}
