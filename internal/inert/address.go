package inert

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/checkins/checkins/internal/pattern"
)

const (
	linkRemoved    = "(link removed)"
	addressRemoved = "(address removed)"

	// tail is the rest of a link, short of the punctuation that follows it.
	tail = `(?:[^\s‹›]*[^\s‹›.,;:!?)"'”])?`
	// opaque are the schemes that act without "//".
	opaque = `\b(?:mailto|tel|sms|callto|facetime|skype|javascript|vbscript|magnet|bitcoin|xmpp|https?)`
	dotted = `[\pL\pN\pM_-]+(?:\.[\pL\pN\pM_-]+)+`
)

var (
	link             = pattern.Lazy(`(?i)(?:[a-z][a-z0-9+-]*://|` + opaque + `:[^\s‹›]|\bdata:[a-z]+/|\bwww\.[\pL\pN])` + tail)
	scheme           = pattern.Lazy(`(?i)(?:[a-z][a-z0-9+-]*)?://`)
	bareScheme       = pattern.Lazy(`(?i)(` + opaque + `:)(\S)|(\bdata:)([a-z]+/)`)
	mailAddress      = pattern.Lazy(`[\w.%+'-]+@` + dotted)
	atSign           = pattern.Lazy(`@([\pL_]|[\pN-]+[\pL\pN-]*\[\.\])`)
	addressOrMention = pattern.Lazy(`[\w.%+'-]+@` + dotted + `|@[\pL\pN_-]*(?:\[\.\])?`)
	host             = pattern.Lazy(dotted)
	hostAndPath      = pattern.Lazy(`(` + dotted + `)((?::\d+)?(?:[/?#][^\s‹›.,;:!?)"'”]` + tail + `)?)`)
	ipv4             = pattern.Lazy(`\b\d{1,3}(?:\.\d{1,3}){3}\b`)
	ipv6             = pattern.Lazy(`\w*(?::\w*){2,}`)
)

// defang rewrites links, IP addresses and mentions so that they can be read but not followed.
// isLive says which dotted words count as a link. The patterns are slow, so each waits for a sign that it needs.
func defang(s string, isLive func(string) bool) string {
	if strings.Contains(s, "://") {
		s = replaceIf(link(), s, scheme().MatchString, defangHosts)
		s = scheme().ReplaceAllString(s, "")
	}
	if strings.Contains(s, ":") {
		s = bareScheme().ReplaceAllString(s, "$1$3 $2$4")
		s = replaceIf(ipv6(), s, isIPv6, bracket(":"))
	}
	if strings.Contains(s, ".") {
		s = replaceIf(host(), replacePaths(s, defangHosts), isLive, bracket("."))
	}
	if !strings.Contains(s, "@") {
		return s
	}
	return addressOrMention().ReplaceAllStringFunc(s, func(found string) string {
		if isMailAddress(found) {
			return found
		}
		return atSign().ReplaceAllString(found, "(at)$1")
	})
}

func defangMail(s string) string {
	if !strings.Contains(s, "@") {
		return s
	}
	return mailAddress().ReplaceAllStringFunc(s, func(address string) string {
		user, domain, _ := strings.Cut(address, "@")
		if !strings.ContainsFunc(domain[strings.LastIndex(domain, "."):], unicode.IsLetter) {
			return address // a version, as in "react@19.1"
		}
		return user + "(at)" + bracket(".")(domain)
	})
}

func isMailAddress(s string) bool {
	user, domain, _ := strings.Cut(s, "@")
	return user != "" && isHost(domain)
}

// replacePaths rewrites the links that are a host with a port or a path.
func replacePaths(s string, with func(string) string) string {
	if !strings.ContainsAny(s, ":/?#") {
		return s
	}
	return replaceIf(hostAndPath(), s, hasPath, with)
}

// hasPath reports whether a match of hostAndPath is a link and not a bare name.
func hasPath(found string) bool {
	parts := hostAndPath().FindStringSubmatch(found)
	return parts[2] != "" && isHost(parts[1])
}

// isLink reports whether dotted words are an address to visit, and nobody's name.
func isLink(name string) bool {
	return strings.HasPrefix(strings.ToLower(name), "www.") || ipv4().MatchString(name)
}

func defangHosts(s string) string { return replaceIf(host(), s, isHost, bracket(".")) }

// dropAddresses removes links, mail addresses and IP addresses.
func dropAddresses(s string) string {
	s = link().ReplaceAllString(s, linkRemoved)
	if strings.Contains(s, ".") {
		s = replaceIf(mailAddress(), s, isMailAddress, func(string) string { return addressRemoved })
		s = replacePaths(s, func(string) string { return linkRemoved })
		s = ipv4().ReplaceAllString(s, addressRemoved)
	}
	return replaceIf(ipv6(), s, isIPv6, func(string) string { return addressRemoved })
}

func replaceIf(candidates *regexp.Regexp, s string, is func(string) bool, with func(string) string) string {
	return candidates.ReplaceAllStringFunc(s, func(found string) string {
		if is(found) {
			return with(found)
		}
		return found
	})
}

func bracket(sign string) func(string) string {
	return func(s string) string { return strings.ReplaceAll(s, sign, "["+sign+"]") }
}

func isIPv6(s string) bool {
	_, err := netip.ParseAddr(s)
	return err == nil && strings.ContainsAny(s, "0123456789")
}

// isHost reports whether an app might make a link of dotted words: "example.com", but not "report.pdf".
func isHost(name string) bool {
	labels := strings.Split(strings.ToLower(name), ".")
	if isLink(name) {
		return true
	}
	for i, label := range labels[1:] {
		if isSuffix(labels[i], firstWord(label)) || strings.HasPrefix(label, "xn--") {
			return true
		}
	}
	return false
}

func isSuffix(before, top string) bool {
	if slices.Contains([]string{"example", "test", "invalid", "localhost", "local", "internal"}, top) {
		return true
	}
	top, err := idna.Punycode.ToASCII(top)
	_, listed := publicsuffix.PublicSuffix("name." + top)
	suffix, _ := publicsuffix.PublicSuffix(before + "." + top) // "co.za" is listed, and "za" is not
	return err == nil && top != "" && (listed || strings.Contains(suffix, "."))
}

// firstWord is the letters that open label. It ends where ASCII does,
// because Chinese and Japanese put no space after a link.
func firstWord(label string) string {
	ascii := label[0] < utf8.RuneSelf
	end := strings.IndexFunc(label, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M) || ascii && !unicode.Is(unicode.Latin, r)
	})
	if end < 0 {
		return label
	}
	return label[:end]
}
