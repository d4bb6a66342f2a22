package checkin

import (
	"errors"
	"fmt"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/internal/inert"
)

// Errors for [errors.Is]. Each comes with a sentence that names the cause.
// Orders have their own, in package orders.
var (
	// ErrInvalid is bad input. Nothing was changed.
	ErrInvalid = errors.New("invalid input")
	// ErrNotFound is an id that names nothing.
	ErrNotFound = errors.New("not found")
	// ErrDuplicate is an observation that was already made.
	ErrDuplicate = errors.New("the same source and payload were already observed")
	// ErrQueueFull says that nothing more is taken until some of what waits is dealt with.
	ErrQueueFull = errors.New("the queue is full: try again when some of it has been dealt with")
	// ErrBusy says that the same work is running elsewhere.
	ErrBusy = errors.New("this work is already running")
	// ErrNoModel says that the work needs a model and none is wired.
	ErrNoModel = errors.New("no model is set up")
)

// causeError has the text of its cause alone, and is of a sentinel's kind.
type causeError struct{ kind, cause error }

func (e causeError) Error() string   { return e.cause.Error() }
func (e causeError) Unwrap() []error { return []error{e.kind, e.cause} }

func invalid(format string, args ...any) error {
	return causeError{ErrInvalid, fmt.Errorf(format, args...)}
}

func notFound(what, id string) error {
	return causeError{ErrNotFound, fmt.Errorf("there is no %s with the id %q", what, inert.Line(id, 40))}
}

// plainly is an error as a person sees it: one line, without any address that may hold a secret.
func plainly(err error) string { return inert.Line(httpx.StripURL(err).Error(), 200) }
