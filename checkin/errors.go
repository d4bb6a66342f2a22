package checkin

import (
	"errors"

	"github.com/checkins/checkins/internal/errtext"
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

func invalid(format string, args ...any) error { return errtext.Errorf(ErrInvalid, format, args...) }

func notFound(what, id string) error { return errtext.NoSuch(ErrNotFound, what, id) }
