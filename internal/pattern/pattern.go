// Package pattern looks for fixed wordings in text.
package pattern

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Lazy compiles expr on first use, so that importing its package costs nothing.
func Lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// ContainsAny reports whether text holds one of the phrases.
func ContainsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
