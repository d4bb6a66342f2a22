package htmltext

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// scannedOutline spells out a page's text and tags, with the id of each.
func scannedOutline(page string) string {
	var out strings.Builder
	for s := (scanner{source: page}); s.rest() != ""; {
		out.WriteString(s.text())
		var attrs attributes
		switch tag, kind := s.tag(attrs.set); kind {
		case startTag, selfClosingTag:
			out.WriteString("<" + tag.String() + " " + attrs.id + ">")
			if tag == atom.Style {
				out.WriteString(s.raw(tag))
			}
		case endTag:
			out.WriteString("</" + tag.String() + ">")
		case noTag:
		}
	}
	return out.String()
}

func tokenizedOutline(page string) string {
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if len(token.Data) > len(nameBuffer{}) {
			token.DataAtom = 0
		}
		switch token.Type {
		case html.TextToken:
			out.WriteString(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			out.WriteString("<" + token.DataAtom.String() + " " + firstID(token.Attr) + ">")
			if token.DataAtom != atom.Style {
				tokens.NextIsNotRawText()
			}
		case html.EndTagToken:
			out.WriteString("</" + token.DataAtom.String() + ">")
		default:
		}
	}
	return out.String()
}

func firstID(attrs []html.Attribute) string {
	for _, attr := range attrs {
		if attr.Key == "id" {
			return attr.Val
		}
	}
	return ""
}

func FuzzScannerAgreesWithTheTokenizer(f *testing.F) {
	for _, page := range []string{
		`a < b <P ID = "x>y" =z/ id2>c</p x=">">d<br/id=e/>`, `<!DOCTYPE html><?x>a</>b</ c>d<![if x]>e</`,
		`<!-->a<!--->b<!-- > --!>c<!--!>-->d<!-- e`, `<style>a<b></styles></STYLE >c<style>d</style`, `<p id='a`,
	} {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, page string) {
		// The tokenizer rewrites these characters, and both leave entities to one library.
		if utf8.ValidString(page) && !strings.ContainsAny(page, "\r\x00&") {
			assert.Equal(t, tokenizedOutline(page), scannedOutline(page))
		}
	})
}
