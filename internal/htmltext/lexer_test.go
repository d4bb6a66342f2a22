package htmltext

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/net/html"
)

// FuzzNoWordIsSwallowed sets the lexer against x/net/html, which follows the standard more closely.
// Each byte of the input picks a piece of markup. None of them hides text, so a word that the
// standard reads as text must come out.
func FuzzNoWordIsSwallowed(f *testing.F) {
	pieces := []string{
		"word", " ", "<", ">", "/", "/>", "</", `<p a="b>c">`, `"`, "'", "<!--", "-->", "--!>", "-", "<!", "<?", "<![CDATA[", "]]>", "<!DOCTYPE",
		"<p", "<p>", "</p", " a", "<svg", "</svg>", "<MATH>", "<xml>", "<style>", "</style>", "<title>", "</title>", "\x00",
	}
	for i := range len(pieces) {
		f.Add([]byte{0, byte(i), 0, 3, 0})
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		var page strings.Builder
		for _, pick := range picks[:min(len(picks), 24)] {
			page.WriteString(pieces[int(pick)%len(pieces)])
		}
		assert.GreaterOrEqual(t, strings.Count(Text(page.String()), "word"), wordsByTheStandard(page.String()), "%q", page.String())
	})
}

func wordsByTheStandard(page string) (words int) {
	raw := false
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken && !raw {
			words += strings.Count(token.Data, "word")
		}
		raw = token.Type == html.StartTagToken && (token.Data == "style" || token.Data == "title")
	}
	return words
}
