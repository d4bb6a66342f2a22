package checkintest

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/checkins/checkins/checkin/store"
)

// ErrStore is the error of a commit that was made to fail.
var ErrStore = errors.New("the store failed on cue")

// Fate is what a [Store] does with a commit.
type Fate int

// The fates.
const (
	// Succeed passes the commit on.
	Succeed Fate = iota
	// Lose fails the commit without applying it.
	Lose
	// ApplyAndFail applies the commit and reports failure, as when a connection drops at the wrong moment.
	ApplyAndFail
)

// Store wraps a store, and fails on cue.
type Store struct {
	inner store.Store

	mu     sync.Mutex
	err    error
	decide func(owner string, writes []store.Write) Fate
}

// NewStore wraps inner.
func NewStore(inner store.Store) *Store { return &Store{inner: inner} }

// Fail makes every call fail with err, until it is called with nil.
func (s *Store) Fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = err
}

// OnCommit has decide choose each commit's fate, one commit at a time, until it is called with nil.
func (s *Store) OnCommit(decide func(owner string, writes []store.Write) Fate) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.decide = decide
}

func (s *Store) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, owner string, writes []store.Write) (store.Version, error) {
	s.mu.Lock()
	fate, err := Succeed, s.err
	if err == nil && s.decide != nil {
		fate = s.decide(owner, writes)
	}
	s.mu.Unlock()
	switch {
	case err != nil:
		return store.Absent, err
	case fate == Lose:
		return store.Absent, ErrStore
	}
	version, err := s.inner.Commit(ctx, owner, writes)
	if err == nil && fate == ApplyAndFail {
		return store.Absent, ErrStore
	}
	return version, err
}

// Read implements [store.Store].
func (s *Store) Read(ctx context.Context, owner string, ranges ...store.Range) ([]store.Record, error) {
	if err := s.failure(); err != nil {
		return nil, err
	}
	return s.inner.Read(ctx, owner, ranges...)
}

// Due implements [store.Store].
func (s *Store) Due(ctx context.Context, until time.Time, after store.Due, limit int) ([]store.Due, error) {
	if err := s.failure(); err != nil {
		return nil, err
	}
	return s.inner.Due(ctx, until, after, limit)
}

// Owners implements [store.Store].
func (s *Store) Owners(ctx context.Context, after string, limit int) ([]string, error) {
	if err := s.failure(); err != nil {
		return nil, err
	}
	return s.inner.Owners(ctx, after, limit)
}
