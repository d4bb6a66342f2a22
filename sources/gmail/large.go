package gmail

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	api "google.golang.org/api/gmail/v1"
)

// maxResponse bounds memory: the SDK holds each response several times over.
const maxResponse = 6 << 20

// bounded returns a copy of client whose responses fail with [http.MaxBytesError] past maxResponse.
func bounded(client *http.Client) *http.Client {
	limited := *client
	limited.Transport = boundedTransport{cmp.Or(client.Transport, http.DefaultTransport)}
	return &limited
}

type boundedTransport struct{ next http.RoundTripper }

func (t boundedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := t.next.RoundTrip(req)
	if err == nil {
		res.Body = http.MaxBytesReader(nil, res.Body, maxResponse)
	}
	return res, err
}

// lacksText reports whether Gmail left out the text of a part, as it does with attachments.
func lacksText(part *api.MessagePart) bool {
	if part == nil {
		return false
	}
	left := part.Body != nil && part.Body.AttachmentId != "" && part.Filename == "" && strings.HasPrefix(part.MimeType, "text/")
	return left || slices.ContainsFunc(part.Parts, lacksText)
}

// rebuild writes Gmail's tree of parts as a mail again, so that it is read like any other.
func rebuild(root *api.MessagePart) io.Reader {
	var b bytes.Buffer
	writePart(&b, root)
	return &b
}

func writePart(b *bytes.Buffer, part *api.MessagePart) {
	var body []byte
	if part.Body != nil {
		body, _ = io.ReadAll(decode(part.Body.Data))
	}
	params := map[string]string{}
	for _, header := range part.Headers {
		switch strings.ToLower(header.Name) {
		case "content-transfer-encoding":
		case "content-type":
			if _, given, err := mime.ParseMediaType(header.Value); err == nil {
				params = given
			}
		default:
			fmt.Fprintf(b, "%s: %s\r\n", header.Name, strings.Join(strings.Fields(header.Value), " "))
		}
	}
	// Gmail converts text to UTF-8, and leaves the header as it was.
	if utf8.Valid(body) {
		params["charset"] = "utf-8"
	}
	params["boundary"] = rand.Text()
	fmt.Fprintf(b, "Content-Type: %s\r\n\r\n%s", mime.FormatMediaType(part.MimeType, params), body)
	if !strings.HasPrefix(part.MimeType, "multipart/") {
		for _, attached := range part.Parts {
			writePart(b, attached)
		}
		return
	}
	for _, child := range part.Parts {
		fmt.Fprintf(b, "\r\n--%s\r\n", params["boundary"])
		writePart(b, child)
	}
	fmt.Fprintf(b, "\r\n--%s--\r\n", params["boundary"])
}
