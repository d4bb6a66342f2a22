package checkin

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// stopGrace is how long host code gets to return once its context has ended.
const stopGrace = time.Second

// errPanicked leaves out the panic's value, which could hold mail.
var errPanicked = errors.New("it stopped with a panic")

// bounded calls host code with a deadline. A panic becomes an error,
// and a call that ignores its context is left behind rather than waited for.
func bounded[T any](ctx context.Context, timeout time.Duration, call func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan result, 1)
	go func() {
		var r result
		r.err = recovering(func() (err error) {
			r.value, err = call(limited)
			return err
		})
		done <- r
	}()
	var r result
	select {
	case r = <-done:
	case <-limited.Done():
		select {
		case r = <-done:
		case <-time.After(stopGrace):
			r.err = limited.Err()
		}
	}
	if r.err != nil && limited.Err() != nil && ctx.Err() == nil {
		r.err = fmt.Errorf("no answer within %s: %w", timeout, context.DeadlineExceeded)
	}
	return r.value, r.err
}

func recovering(call func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errPanicked
		}
	}()
	return call()
}

// uninterrupted is for a write that should finish although its caller is stopping.
func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), leaseTime)
}

// backoff doubles first for each failure after the first, up to most.
func backoff(failures int, first, most time.Duration) time.Duration {
	return min(first<<min(max(failures-1, 0), 16), most)
}

// signal wakes whoever listens on a channel with room for one, and never blocks.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
