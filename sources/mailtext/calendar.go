package mailtext

import "io"

func (w *walker) calendar(p part, body io.Reader) []line {
	return append(p.label(), w.text(p, body)...)
}
