package mailtext

import (
	"strings"
	"unicode/utf8"
)

// maxReadableLink is the longest address that a person might read out.
const maxReadableLink = 48

// linkWord stands for a dropped address.
const linkWord = "link"

// withoutLinks drops web addresses. One within a sentence leaves "[link]" so that
// the sentence still reads, and one that is plainly meant to be read stays.
func withoutLinks(text string) string {
	if strings.IndexByte(text, '/') < 0 {
		return text
	}
	var out strings.Builder
	for {
		start, end := findLink(text)
		if start < 0 {
			break
		}
		before, link, after := text[:start], text[start:end], text[end:]
		switch {
		case isReadable(link):
			out.WriteString(text[:end])
		case isBracketed(before, after):
			out.WriteString(strings.TrimRight(strings.TrimRight(before, " "), "<([ "))
			after = strings.TrimLeft(after, " ")[1:]
		case before == "" && after == "":
		default:
			out.WriteString(before + "[" + linkWord + "]")
		}
		text = after
	}
	if out.Len() == 0 {
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(out.String() + text)
}

// findLink returns the bounds of the first web address, or a negative start.
func findLink(text string) (start, end int) {
	for from := 0; ; from = end {
		i := strings.Index(text[from:], "://")
		if i < 0 {
			return -1, -1
		}
		colon := from + i
		end = colon + len("://")
		for _, scheme := range [...]string{"https", "http"} {
			if start = colon - len(scheme); start < 0 || !strings.EqualFold(text[start:colon], scheme) {
				continue
			}
			// Chinese and Japanese go on after an address without a space.
			for end < len(text) && text[end] < utf8.RuneSelf && !endsLink(text[end]) {
				end++
			}
			return start, start + len(strings.TrimRight(text[start:end], ".,;!?'"))
		}
	}
}

func endsLink(c byte) bool {
	return c == ' ' || c == '<' || c == '>' || c == '"' || c == ')' || c == ']'
}

func isBracketed(before, after string) bool {
	before, after = strings.TrimRight(before, " "), strings.TrimLeft(after, " ")
	if before == "" || after == "" {
		return false
	}
	pair := before[len(before)-1:] + after[:1]
	return pair == "<>" || pair == "()" || pair == "[]"
}

// isReadable accepts a short address whose path is plain words, with no token or query.
func isReadable(link string) bool {
	if len(link) > maxReadableLink {
		return false
	}
	_, address, _ := strings.Cut(link, "://")
	_, path, _ := strings.Cut(address, "/")
	return !strings.ContainsAny(address, "?@") && strings.TrimLeft(path, "abcdefghijklmnopqrstuvwxyz/-._~") == ""
}
