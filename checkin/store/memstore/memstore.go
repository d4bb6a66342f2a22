// Package memstore keeps records in memory, for tests and trials. Nothing survives the process.
package memstore

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/google/btree"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/internal/contract"
)

const treeDegree = 16

// Store is a [store.Store] in memory. It starts no goroutine, so it works inside testing/synctest.
type Store struct {
	mu      sync.RWMutex
	version store.Version
	records *btree.BTreeG[*entry]
	due     *btree.BTreeG[store.Due]
}

type entry struct {
	owner string
	store.Record
}

func at(owner, key string) *entry { return &entry{owner, store.Record{Key: key}} }

func (e *entry) due() store.Due { return store.Due{At: e.Due, Owner: e.owner, Key: e.Key} }

// New returns an empty store.
func New() *Store {
	return &Store{records: btree.NewG(treeDegree, entryLess), due: btree.NewG(treeDegree, dueLess)}
}

func entryLess(a, b *entry) bool {
	if a.owner != b.owner {
		return a.owner < b.owner
	}
	return a.Key < b.Key
}

func dueLess(a, b store.Due) bool {
	return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Owner, b.Owner), strings.Compare(a.Key, b.Key)) < 0
}

// Read implements [store.Store].
func (s *Store) Read(ctx context.Context, owner string, ranges ...store.Range) ([]store.Record, error) {
	if err := cmp.Or(ctx.Err(), contract.CheckOwner(owner)); err != nil {
		return nil, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var found []store.Record
	for _, r := range ranges {
		start := len(found)
		visit := func(e *entry) bool {
			if e.owner != owner || e.Key < r.From || e.Key > r.To {
				return false
			}
			record := e.Record
			record.Value = bytes.Clone(record.Value)
			found = append(found, record)
			return len(found)-start != r.Limit
		}
		if r.Reverse {
			s.records.DescendLessOrEqual(at(owner, r.To), visit)
		} else {
			s.records.AscendGreaterOrEqual(at(owner, r.From), visit)
		}
	}
	return found, nil
}

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, owner string, writes []store.Write) (store.Version, error) {
	if err := cmp.Or(ctx.Err(), contract.CheckCommit(owner, writes)); err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range writes {
		current := store.Absent
		if e, ok := s.records.Get(at(owner, w.Key)); ok {
			current = e.Version
		}
		if err := contract.Condition(w, current); err != nil {
			return 0, err
		}
	}
	s.version++
	for _, w := range writes {
		s.apply(owner, w)
	}
	return s.version, nil
}

func (s *Store) apply(owner string, w store.Write) {
	e := at(owner, w.Key)
	var old *entry
	switch w.Op {
	case store.Put:
		e.Value, e.Version, e.Due = bytes.Clone(w.Value), s.version, contract.Time(w.Due.UnixMicro())
		old, _ = s.records.ReplaceOrInsert(e)
	case store.Delete:
		old, _ = s.records.Delete(e)
	}
	if old != nil && !old.Due.IsZero() {
		s.due.Delete(old.due())
	}
	if !e.Due.IsZero() {
		s.due.ReplaceOrInsert(e.due())
	}
}

// Due implements [store.Store].
func (s *Store) Due(ctx context.Context, until time.Time, after store.Due, limit int) ([]store.Due, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var found []store.Due
	s.due.AscendGreaterOrEqual(after, func(d store.Due) bool {
		if len(found) >= limit || d.At.After(until) {
			return false
		}
		if dueLess(after, d) {
			found = append(found, d)
		}
		return true
	})
	return found, nil
}

// Owners implements [store.Store].
func (s *Store) Owners(ctx context.Context, after string, limit int) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var owners []string
	for more := true; more && len(owners) < limit; {
		more = false
		s.records.AscendGreaterOrEqual(at(after+"\x01", ""), func(e *entry) bool {
			after, more = e.owner, true
			owners = append(owners, e.owner)
			return false
		})
	}
	return owners, nil
}
