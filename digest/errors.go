package digest

import (
	"errors"
	"fmt"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/internal/inert"
)

// ErrConflict says that a memory is no longer as it was, so nothing was changed. The error's
// text gives the reason. Bad input is [checkin.ErrInvalid], and an unknown id [checkin.ErrNotFound].
var ErrConflict = errors.New("the memory has changed since")

// refusal is a sentence for the person, of a sentinel's kind.
type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

func conflict(reason string) error { return refusal{ErrConflict, reason} }

func invalid(format string, args ...any) error {
	return refusal{checkin.ErrInvalid, fmt.Sprintf(format, args...)}
}

func notFound(what, id string) error {
	return refusal{checkin.ErrNotFound, fmt.Sprintf("there is no %s with the id %q", what, inert.Line(id, 40))}
}

func plainly(err error) string { return inert.Line(httpx.StripURL(err).Error(), 200) }
