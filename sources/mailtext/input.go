package mailtext

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Why a mail, or some of it, was not read. The person sees these.
var (
	errEmpty       = errors.New("it is empty")
	errNotMail     = errors.New("it does not start with mail headers")
	errLongHeader  = errors.New("its headers are longer than 1 MiB")
	errInterrupted = errors.New("reading it failed part-way")
	errTooLarge    = errors.New("it is too large")
	errTooDeep     = errors.New("its parts are nested too deeply")
	errManyParts   = errors.New("it has too many parts")
	errDamaged     = errors.New("one of its parts is damaged")
)

// input is a mail as a file or server gave it, read as lines that end in LF.
type input struct {
	*scratch
	raw     io.LimitedReader
	err     error
	afterCR bool
	text    io.Reader
}

func open(r io.Reader) *input {
	in := &input{raw: io.LimitedReader{R: r, N: MaxBytes}}
	mark := make([]byte, 2)
	n, err := io.ReadFull(&in.raw, mark)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		in.err = err
	}
	in.text = io.MultiReader(bytes.NewReader(mark[:n]), &in.raw)
	if mark[0] >= 0xef {
		in.text = transform.NewReader(in.text, unicode.BOMOverride(transform.Nop))
	}
	in.scratch, _ = scratches.Get().(*scratch)
	in.lines.Reset(in)
	return in
}

// scratch is the memory that reading a mail needs only for a while.
type scratch struct {
	lines bufio.Reader
	part  bytes.Buffer
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// release gives the scratch to the next mail, unless a huge one has grown it.
func (in *input) release() {
	if in.lines.Reset(nil); in.part.Cap() <= 1<<20 {
		scratches.Put(in.scratch)
	}
}

func (in *input) failed() bool { return in.err != nil && !errors.Is(in.err, io.EOF) }
func (in *input) full() bool   { return in.raw.N == 0 }

// Read turns CR LF and a lone CR into LF, since the multipart reader needs one kind throughout.
func (in *input) Read(p []byte) (n int, _ error) {
	for n == 0 && in.err == nil && len(p) > 0 {
		if n, in.err = in.text.Read(p); n == 0 {
			break
		}
		chunk := p[:n]
		if in.afterCR && chunk[0] == '\n' {
			chunk = chunk[:copy(chunk, chunk[1:])]
		}
		in.afterCR = len(chunk) > 0 && chunk[len(chunk)-1] == '\r'
		n = len(unixLines(chunk))
	}
	return n, in.err
}

// unixLines rewrites the line ends of text in place.
func unixLines(text []byte) []byte {
	n := bytes.IndexByte(text, '\r')
	if n < 0 {
		return text
	}
	for i := n; i < len(text); i++ {
		c := text[i]
		if c == '\r' {
			if i+1 < len(text) && text[i+1] == '\n' {
				continue
			}
			c = '\n'
		}
		text[n] = c
		n++
	}
	return text[:n]
}

// metered ends a reader once a budget, which others share, is spent.
type metered struct {
	io.Reader
	budget *int
}

func (m metered) Read(p []byte) (int, error) {
	if *m.budget <= 0 {
		return 0, errTooLarge
	}
	n, err := m.Reader.Read(p)
	*m.budget -= n
	return n, err
}
