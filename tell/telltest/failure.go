package telltest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/checkins/checkins/tell"
)

// patience is how long a teller may go on after its context has ended.
const patience = 10 * time.Second

// failsWith expects an error of one kind; nil is the kind that brings a retry.
func failsWith(kind error) func(context.Context, Channel) error {
	return func(ctx context.Context, c Channel) error {
		return checkError(c, c.Teller.Tell(ctx, Notice()), kind)
	}
}

func checkError(c Channel, err, want error) error {
	if err == nil {
		return errors.New("a failure was reported as success, so the notice would be lost")
	}
	for _, kind := range []error{tell.ErrGone, tell.ErrRefused} {
		if is, should := errors.Is(err, kind), errors.Is(want, kind); is != should {
			return fmt.Errorf("errors.Is(%q, %q) is %t, want %t", err.Error(), kind.Error(), is, should)
		}
	}
	return without("the error", err.Error(), append([]string{sender, subject, note, order}, c.Secrets...))
}

func pauses(ctx context.Context, c Channel) error {
	err := c.Teller.Tell(ctx, Notice())
	if retry, ok := errors.AsType[*tell.RetryError](err); !ok || retry.After != Pause {
		return fmt.Errorf("want a RetryError for %v, got %q", Pause, fmt.Sprint(err))
	}
	return checkError(c, err, nil)
}

func cancelled(ctx context.Context, c Channel) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	err := c.Teller.Tell(ctx, Notice())
	if !errors.Is(err, context.Canceled) || len(c.Received()) > 0 {
		return fmt.Errorf("want context.Canceled and no message, got %q and %d", fmt.Sprint(err), len(c.Received()))
	}
	return checkError(c, err, nil)
}

func givesUp(ctx context.Context, c Channel) error {
	ctx, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- c.Teller.Tell(ctx, Notice()) }()
	select {
	case err := <-done:
		return checkError(c, err, nil)
	case <-time.After(patience):
		return errors.New("the teller went on after its context had ended")
	}
}
