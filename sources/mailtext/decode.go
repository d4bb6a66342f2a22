package mailtext

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// transferReader undoes a transfer encoding. An unknown one is read as it stands.
func transferReader(name string, r io.Reader) io.Reader {
	var h message.Header
	h.Set("Content-Transfer-Encoding", name)
	entity, _ := message.New(h, r)
	return entity.Body
}

// decodeTransfer decodes a whole part. Where the decoder gives up, as at a footer that
// a mailing list put after base64, it goes line by line so that the rest is not lost.
func decodeTransfer(raw []byte, name string) []byte {
	if strings.Contains(name, "uue") {
		return decodeUU(raw)
	}
	if name != "base64" && name != "quoted-printable" {
		return raw
	}
	out := bytes.NewBuffer(make([]byte, 0, len(raw)+bytes.MinRead))
	if _, err := out.ReadFrom(transferReader(name, bytes.NewReader(raw))); err == nil {
		return out.Bytes()
	}
	decoded := out.Bytes()[:0]
	for line := range bytes.Lines(raw) {
		if name == "base64" {
			decoded = appendBase64Line(decoded, line)
		} else {
			decoded = appendQuotedLine(decoded, line)
		}
	}
	return decoded
}

func appendBase64Line(out, line []byte) []byte {
	if decoded, err := base64.RawStdEncoding.AppendDecode(out, bytes.TrimRight(line, "= \t\n")); err == nil {
		return decoded
	}
	return append(append(out, '\n'), line...)
}

func appendQuotedLine(out, line []byte) []byte {
	line, soft := bytes.CutSuffix(bytes.TrimRight(line, " \t\n"), []byte("="))
	for i := 0; i < len(line); i++ {
		if line[i] == '=' && i+2 < len(line) {
			if decoded, err := hex.AppendDecode(out, line[i+1:i+3]); err == nil {
				out, i = decoded, i+2
				continue
			}
		}
		out = append(out, line[i])
	}
	if soft {
		return out
	}
	return append(out, '\n')
}

// decodeCharset returns data as UTF-8. Bytes that are valid UTF-8 are taken as such
// whatever the label says, unless it names a charset that is written in ASCII bytes.
func decodeCharset(data []byte, label string) string {
	label = strings.ToLower(label)
	if strings.HasSuffix(label, "utf-7") {
		return decodeUTF7(data)
	}
	if strings.HasSuffix(label, "2022-kr") {
		data, label = asEUCKR(data), "euc-kr"
	}
	sevenBit := bytes.IndexByte(data, 0x1b) >= 0 || strings.HasPrefix(label, "hz") ||
		strings.HasPrefix(label, "utf-16") && bytes.IndexByte(data, 0) >= 0
	if !sevenBit && utf8.Valid(data) {
		return string(data)
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(lookUp(label, data).NewDecoder()), data)
	return string(decoded)
}

func lookUp(label string, data []byte) encoding.Encoding {
	switch label {
	case "cp932":
		label = "shift_jis"
	case "cp936":
		label = "gbk"
	case "cp949":
		label = "euc-kr"
	case "cp950":
		label = "big5"
	case "iso-2022-jp-1", "iso-2022-jp-2", "iso-2022-jp-3":
		label = "iso-2022-jp"
	}
	if e, err := htmlindex.Get(label); err == nil && e != encoding.Replacement {
		return e
	}
	if e, _ := ianaindex.MIME.Encoding(label); e != nil {
		return e
	}
	if utf8.Valid(data) {
		return encoding.Nop
	}
	e, _, _ := charset.DetermineEncoding(data, "")
	return e
}
