// Package groupcommit lets callers that arrive while a commit is being written share the next one.
// It starts no goroutine: one of the callers writes for all.
package groupcommit

import (
	"context"
	"runtime"
	"slices"
	"sync"
)

// Queue holds the items that wait for a commit. Make one with [New].
type Queue[T any] struct {
	// turn is held by the one caller that writes.
	turn    chan struct{}
	mu      sync.Mutex
	waiting []*waiter[T]
}

type waiter[T any] struct {
	item T
	// err is set before done is closed.
	err  error
	done chan struct{}
}

// New returns an empty queue.
func New[T any]() *Queue[T] { return &Queue[T]{turn: make(chan struct{}, 1)} }

// Commit returns the error of the write that took item. That may be another caller's, so a write
// must not stop with its own caller's context, and must not panic. Writes never overlap, and get
// their items in order of arrival. If ctx ends before a write has taken item, none will.
func (q *Queue[T]) Commit(ctx context.Context, item T, write func(group []T) error) error {
	w := &waiter[T]{item: item, done: make(chan struct{})}
	q.mu.Lock()
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()

	select {
	case <-w.done:
	case q.turn <- struct{}{}:
		// A quick write never gives up its core, so on a busy machine nobody could arrive to share it.
		runtime.Gosched()
		q.writeWaiting(write)
		<-q.turn
	case <-ctx.Done():
		if q.withdraw(w) {
			return ctx.Err()
		}
	}
	<-w.done
	return w.err
}

// Alone runs do between two writes, for a commit that would otherwise keep conflicting with them.
func (q *Queue[T]) Alone(ctx context.Context, do func() error) error {
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *Queue[T]) writeWaiting(write func([]T) error) {
	q.mu.Lock()
	group := q.waiting
	q.waiting = nil
	q.mu.Unlock()
	if len(group) == 0 {
		return
	}
	items := make([]T, len(group))
	for i, w := range group {
		items[i] = w.item
	}
	err := write(items)
	for _, w := range group {
		w.err = err
		close(w.done)
	}
}

func (q *Queue[T]) withdraw(w *waiter[T]) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}
