package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrOwnerExists says that the target of a [Move] already has records of that owner.
var ErrOwnerExists = errors.New("the target store already has this owner")

const (
	// markKey holds a [mark] while a move is unfinished.
	markKey  = "checkins:move"
	pageSize = 200
)

// mark is how far a move has come. In the target it has an ID once the copy is whole;
// in the source it appears, with the same ID, as the removal starts.
type mark struct {
	ID      string `json:"id,omitempty"`
	Leaving bool   `json:"leaving,omitempty"`
	// Due holds the due times back until the source has let go.
	Due map[string]time.Time `json:"due,omitempty"`
}

// Move takes every record of owner, with its due time, from one store to another.
// The owner is never due in both, and not in the target until whole. After any error, call it again.
//
// Stop using the owner first: a change that Move notices during the copy ends it with
// [ErrConflict]. A target that has the owner already is refused with [ErrOwnerExists].
// When the source has nothing of the owner, there is nothing to do.
func Move(ctx context.Context, from, to Store, owner string) error {
	if err := move(ctx, holding{from, owner}, holding{to, owner}); err != nil {
		return fmt.Errorf("move %q: %w", owner, err)
	}
	return nil
}

func move(ctx context.Context, from, to holding) error {
	left, sourceEmpty, err := from.state(ctx)
	if err != nil {
		return err
	}
	arrived, targetEmpty, err := to.state(ctx)
	if err != nil {
		return err
	}
	copied := arrived != nil && arrived.ID != ""
	switch {
	case arrived == nil && sourceEmpty:
		return nil
	case arrived == nil && !targetEmpty, arrived != nil && arrived.Leaving:
		return ErrOwnerExists
	case copied && (sourceEmpty || left != nil && left.ID == arrived.ID && left.Leaving):
		// An earlier call got as far as the removal.
	case left != nil:
		return errors.New("the source is part of another move, which must be finished first")
	default:
		if arrived, err = handOver(ctx, from, to); err != nil {
			return err
		}
	}
	if err := from.clear(ctx); err != nil {
		return err
	}
	if err := from.commit(ctx, unmark()); err != nil {
		return err
	}
	return to.activate(ctx, arrived.Due)
}

// handOver copies everything without due times, then stops the owner being due in the source.
func handOver(ctx context.Context, from, to holding) (*mark, error) {
	if err := to.putMark(ctx, mark{}); err != nil {
		return nil, err
	}
	if err := to.clear(ctx); err != nil {
		return nil, err
	}
	whole := mark{ID: rand.Text(), Due: map[string]time.Time{}}
	var retire []Write
	copied, err := from.scan(ctx, func(page []Record) error {
		writes := make([]Write, len(page))
		for i, r := range page {
			writes[i] = Write{Key: r.Key, If: Absent, Value: r.Value}
			if !r.Due.IsZero() {
				whole.Due[r.Key] = r.Due
				retire = append(retire, Write{Op: Delete, Key: r.Key, If: r.Version})
			}
		}
		return to.commit(ctx, writes...)
	})
	if err != nil {
		return nil, err
	}
	if err := to.putMark(ctx, whole); err != nil {
		return nil, err
	}
	current, err := from.scan(ctx, func([]Record) error { return nil })
	if err != nil {
		return nil, err
	}
	if current != copied {
		return nil, ErrConflict
	}
	return &whole, from.putMark(ctx, mark{ID: whole.ID, Leaving: true}, retire...)
}

// Remove deletes every record of owner, starting with those that fall due. After an error, call it again.
func Remove(ctx context.Context, s Store, owner string) error {
	h := holding{s, owner}
	_, err := h.scan(ctx, func(page []Record) error {
		return h.delete(ctx, page, func(r Record) bool { return !r.Due.IsZero() })
	})
	if err == nil {
		err = h.clear(ctx)
	}
	if err == nil {
		err = h.commit(ctx, unmark())
	}
	if err != nil {
		return fmt.Errorf("remove %q: %w", owner, err)
	}
	return nil
}

// holding is one owner's records in one store.
type holding struct {
	store Store
	owner string
}

func everything() Range { return Range{To: strings.Repeat(lastRune, 256)} }

func unmark() Write { return Write{Op: Delete, Key: markKey, If: Any} }

func (h holding) state(ctx context.Context) (m *mark, empty bool, err error) {
	found, err := h.store.Read(ctx, h.owner, Key(markKey), everything().First(1))
	if err == nil && len(found) > 0 && found[0].Key == markKey {
		err = json.Unmarshal(found[0].Value, &m)
	}
	return m, len(found) == 0, err
}

func (h holding) putMark(ctx context.Context, m mark, also ...Write) error {
	value, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return h.commit(ctx, append(also, Write{Key: markKey, If: Any, Value: value})...)
}

func (h holding) commit(ctx context.Context, writes ...Write) error {
	if len(writes) == 0 {
		return nil
	}
	_, err := h.store.Commit(ctx, h.owner, writes)
	return err
}

// scan visits each page of records, and returns a digest of their keys and versions.
func (h holding) scan(ctx context.Context, visit func([]Record) error) (string, error) {
	digest := sha256.New()
	for after := ""; ; {
		page, err := h.store.Read(ctx, h.owner, everything().After(after).First(pageSize))
		if err != nil || len(page) == 0 {
			return string(digest.Sum(nil)), err
		}
		for _, r := range page {
			fmt.Fprintf(digest, "%q%d", r.Key, r.Version)
		}
		if err := visit(page); err != nil {
			return "", err
		}
		after = page[len(page)-1].Key
	}
}

// clear deletes everything but the mark.
func (h holding) clear(ctx context.Context) error {
	_, err := h.scan(ctx, func(page []Record) error {
		return h.delete(ctx, page, func(r Record) bool { return r.Key != markKey })
	})
	return err
}

func (h holding) delete(ctx context.Context, page []Record, chosen func(Record) bool) error {
	var writes []Write
	for _, r := range page {
		if chosen(r) {
			writes = append(writes, Write{Op: Delete, Key: r.Key, If: Any})
		}
	}
	return h.commit(ctx, writes...)
}

// activate gives the records their due times and ends the move, in one commit.
func (h holding) activate(ctx context.Context, due map[string]time.Time) error {
	var keys []Range
	for key := range due {
		keys = append(keys, Key(key))
	}
	found, err := h.store.Read(ctx, h.owner, keys...)
	if err != nil {
		return err
	}
	writes := []Write{unmark()}
	for _, r := range found {
		writes = append(writes, Write{Key: r.Key, If: r.Version, Value: r.Value, Due: due[r.Key]})
	}
	return h.commit(ctx, writes...)
}
