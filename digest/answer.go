package digest

import (
	"context"
	"slices"
)

// Undo restores exactly what a change took away, or declines a held memory, and puts the
// change on the never-again list. It is safe to repeat. If the memory has changed since,
// it returns [ErrConflict] with the reason, and alters nothing.
func (o *Owner) Undo(ctx context.Context, id string) (Change, error) {
	return o.answer(ctx, id, func(d *draft, r *record) error {
		if r.State == Undone {
			return nil
		}
		if r.standing() {
			if err := d.reverse(*r); err != nil {
				return err
			}
		}
		if r.Kind != SetAside {
			never := neverAgain(*r)
			never.ID, never.At = o.digest.newID(d.now), d.now
			put(d, prefixNever+never.ID, never)
		}
		r.State = Undone
		return nil
	})
}

// Keep puts a held memory to use, in exactly the words shown, or marks a change as wanted.
// It is safe to repeat. A change that was undone or forgotten is [ErrConflict].
func (o *Owner) Keep(ctx context.Context, id string) (Change, error) {
	return o.answer(ctx, id, func(d *draft, r *record) error {
		if r.State == Undone {
			return conflict("this change was undone, so there is nothing to keep")
		}
		held := r.State == Held
		r.State = Kept
		if !held || d.make(*r) {
			return nil
		}
		if d.has(r.Added.Entry) {
			return nil
		}
		return conflict("the memory that this would replace has changed since")
	})
}

func (o *Owner) answer(ctx context.Context, id string, decide func(*draft, *record) error) (change Change, err error) {
	if err := o.wake(ctx); err != nil {
		return change, err
	}
	err = o.edit(ctx, func(d *draft) error {
		item, err := find[record](ctx, o, prefixChange, id)
		if err == nil && !item.Exists() {
			item, err = find[record](ctx, o, prefixHeld, id)
			d.drop(prefixHeld + id)
		}
		switch {
		case err != nil:
			return err
		case !item.Exists():
			return notFound("change", id)
		case item.Value.State == Forgotten:
			return conflict("the memory was forgotten after this change")
		}
		if err := decide(d, &item.Value); err != nil {
			return err
		}
		if _, made := d.writes[prefixChange+id]; !made {
			put(d, prefixChange+id, item.Value)
		}
		change = item.Value.Change
		return nil
	})
	return change, err
}

// reverse adds the opposite of a change to the draft.
func (d *draft) reverse(r record) error {
	restored := slices.Clone(r.Removed)
	if r.Kind != SetAside {
		taken, ok := d.take(r.Added)
		if !ok {
			return conflict("the memory was edited, replaced, merged or removed after this change")
		}
		if taken[0].Traits.Change != r.ID {
			return conflict("a later change touched this memory: undo that one first")
		}
		if len(restored) > 0 {
			restored[len(restored)-1].ID = taken[0].ID
		}
	}
	for _, memory := range restored {
		d.add(memory)
	}
	return nil
}
