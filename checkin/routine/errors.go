package routine

import (
	"errors"
	"fmt"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/internal/inert"
	"github.com/checkins/checkins/judge/process"
)

const maxReason = 200

// ErrExists says that a slug is taken. Other errors wrap those of package checkin.
var ErrExists = errors.New("a routine with this slug exists")

// errPanicked leaves out the panic's value, which could hold mail.
var errPanicked = errors.New("it stopped with a panic")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", checkin.ErrInvalid, fmt.Errorf(format, args...))
}

func notFound(key process.Key) error {
	return fmt.Errorf("%w: there is no routine with the key %.80q", checkin.ErrNotFound, key)
}

// plainly is an error as a person sees it: one line, without any address that may hold a secret.
func plainly(err error) string { return inert.Line(httpx.StripURL(err).Error(), maxReason) }
