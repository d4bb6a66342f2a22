package mailtext

import (
	"io"
	"mime"
	"net/mail"
	"strings"
)

const (
	maxSubject = 1000
	maxSender  = 400
)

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
