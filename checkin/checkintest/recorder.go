package checkintest

import (
	"slices"
	"sync"
)

// recorder keeps the calls that a fake has had, and the error that it is to fail with.
type recorder[T any] struct {
	mu    sync.Mutex
	calls []T
	err   error
}

// Fail makes every call fail with err, until it is called with nil.
func (r *recorder[T]) Fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = err
}

func (r *recorder[T]) failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

func (r *recorder[T]) record(call T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
}

func (r *recorder[T]) recorded() []T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}
