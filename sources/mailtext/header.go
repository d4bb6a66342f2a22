package mailtext

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"net/mail"
	"strings"

	"github.com/emersion/go-message/textproto"
)

const (
	maxHeaderBytes = 1 << 20
	// maxFieldBytes bounds the fields that are used, all together.
	maxFieldBytes = 64 << 10
	maxSubject    = 1000
	maxSender     = 400
)

// header holds the fields of a message that bear on what a person sees.
type header struct{ textproto.Header }

// readHeader parses only the fields that are used. That keeps a damaged line,
// a mailbox's "From " line or blank lines at the top from costing the whole mail.
func readHeader(r *bufio.Reader) (header, error) {
	var (
		kept              = make([]byte, 0, 512)
		size, fields      int
		keeping, overflow bool
	)
	for {
		line, err := r.ReadSlice('\n')
		if size += len(line); size > maxHeaderBytes {
			return header{}, errLongHeader
		}
		blank := len(bytes.TrimSpace(line)) == 0
		if !overflow && fields > 0 && len(line) == 1 && blank {
			break
		}
		if folded := len(line) > 0 && (line[0] == ' ' || line[0] == '\t'); !overflow && !folded {
			if keeping = isUsed(line); keeping {
				fields++
			}
		}
		if keeping && len(kept) < maxFieldBytes {
			kept = append(kept, line...)
		}
		if overflow = errors.Is(err, bufio.ErrBufferFull); err == nil || overflow {
			continue
		}
		switch {
		case !errors.Is(err, io.EOF):
			return header{}, errInterrupted
		case size == 0:
			return header{}, errEmpty
		case fields == 0:
			return header{}, errNotMail
		}
		break
	}
	h, err := textproto.ReadHeader(bufio.NewReaderSize(bytes.NewReader(append(kept, "\n\n"...)), 256))
	if err != nil {
		return header{}, errNotMail
	}
	return header{h}, nil
}

func isUsed(line []byte) bool {
	var buffer [32]byte
	name, _, found := bytes.Cut(line[:min(len(line), len(buffer))], []byte(":"))
	if !found {
		return false
	}
	switch string(appendLower(buffer[:0], bytes.TrimRight(name, " \t"))) {
	case "from", "subject", "date", "message-id", "references", "in-reply-to",
		"content-type", "content-transfer-encoding", "content-disposition",
		"auto-submitted", "x-autoreply", "x-autorespond":
		return true
	}
	return false
}

func (h header) subject() string {
	subject, _ := truncate(h.words(h.Get("Subject")), maxSubject)
	return subject
}

// sender is "Name <address>", the bare address if there is no name, or the field as written.
func (h header) sender() string {
	field := h.Get("From")
	parser := mail.AddressParser{WordDecoder: wordDecoder()}
	var sender string
	if list, err := parser.ParseList(h.unencoded(field)); err != nil || len(list) == 0 {
		sender = h.words(field)
	} else if sender = oneLine(list[0].Address); list[0].Name != "" && list[0].Name != sender {
		// A name is kept short and free of brackets, so that it cannot pass for the address.
		name, _ := truncate(h.words(strings.Map(withoutBrackets, list[0].Name)), maxSender/4)
		sender = strings.TrimSpace(name + " <" + sender + ">")
	}
	sender, _ = truncate(sender, maxSender)
	return sender
}

func withoutBrackets(r rune) rune {
	if r == '<' || r == '>' {
		return -1
	}
	return r
}

// words decodes a field's value to one line.
func (h header) words(value string) string { return decodeWords(h.unencoded(value)) }

// unencoded reads raw bytes in a field with the body's charset, as mail programs do.
func (h header) unencoded(value string) string {
	if isASCII(value) {
		return value
	}
	_, params := mediaType(h.Get("Content-Type"))
	return decodeCharset([]byte(value), params["charset"])
}

func decodeWords(value string) string {
	if decoded, err := wordDecoder().DecodeHeader(value); err == nil {
		value = decoded
	}
	return oneLine(value)
}

func wordDecoder() *mime.WordDecoder {
	return &mime.WordDecoder{CharsetReader: func(label string, r io.Reader) (io.Reader, error) {
		data, err := io.ReadAll(r)
		return strings.NewReader(decodeCharset(data, label)), err
	}}
}

// automaticNote warns the judge that nobody wrote this reply.
func (h header) automaticNote() string {
	submitted := strings.ToLower(h.Get("Auto-Submitted"))
	if strings.HasPrefix(submitted, "auto-replied") || h.Has("X-Autoreply") || h.Has("X-Autorespond") ||
		strings.HasPrefix(submitted, "auto-generated") && strings.HasPrefix(strings.ToLower(h.Get("Subject")), "automatic reply") {
		return "[Automatic reply]\n"
	}
	return ""
}

// firstID returns the first message id in a field, without its angle brackets.
func firstID(field string) string {
	if _, rest, found := strings.Cut(field, "<"); found {
		field, _, _ = strings.Cut(rest, ">")
	}
	return strings.TrimSpace(field)
}

// mediaType parses a Content-Type or Content-Disposition. One badly written
// parameter, such as an unquoted file name, does not cost the others.
func mediaType(field string) (string, map[string]string) {
	if field == "" {
		return "", nil
	}
	if kind, params, err := mime.ParseMediaType(field); err == nil {
		return kind, params
	}
	pieces := strings.Split(field, ";")
	params := map[string]string{}
	for _, piece := range pieces[1:] {
		name, value, _ := strings.Cut(piece, "=")
		params[strings.ToLower(strings.TrimSpace(name))] = strings.Trim(value, "\"' \t")
	}
	kind, _, _ := strings.Cut(strings.TrimSpace(pieces[0]), " ")
	return strings.ToLower(kind), params
}
