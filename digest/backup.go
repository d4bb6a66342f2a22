package digest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/checkins/checkins/checkin"
)

// backup leaves out the words of chats, which are kept only until they are read.
type backup struct {
	Settings Settings `json:"settings"`
	Memories []known  `json:"memories"`
	Changes  []record `json:"changes"`
	Held     []record `json:"held"`
	Never    []Never  `json:"neverAgain"`
}

// Export implements [checkin.Job].
func (d *Digest) Export(ctx context.Context, w *checkin.Workspace) (json.RawMessage, error) {
	o := d.For(w.Owner())
	var b backup
	err := o.edit(ctx, func(d *draft) error {
		var errs [4]error
		b.Memories = d.book
		b.Settings, errs[0] = o.Settings(ctx)
		b.Changes, errs[1] = all[record](ctx, o.space, prefixChange)
		b.Held, errs[2] = all[record](ctx, o.space, prefixHeld)
		b.Never, errs[3] = all[Never](ctx, o.space, prefixNever)
		return errors.Join(errs[:]...)
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(b)
}

// Restore implements [checkin.Job]. The memories become the backup's. Those that it lacks are
// set aside as one change, which can be undone, and the never-again list only grows.
func (d *Digest) Restore(w *checkin.Workspace, part json.RawMessage) (func(context.Context) error, error) {
	b := backup{Settings: state{}.settings()}
	if err := json.Unmarshal(part, &b); err != nil {
		return nil, err
	}
	if err := b.check(); err != nil {
		return nil, err
	}
	o := d.For(w.Owner())
	return func(ctx context.Context) error {
		if len(b.Memories) > 0 {
			if err := o.wake(ctx); err != nil {
				return err
			}
		}
		if err := o.edit(ctx, func(d *draft) error { return o.restore(ctx, d, b) }); err != nil {
			return err
		}
		_, err := o.ChangeSettings(ctx, func(s *Settings) { *s = b.Settings })
		return err
	}, nil
}

func (b backup) check() error {
	if b.Memories == nil {
		return errors.New("it has no list of memories")
	}
	for i, memory := range b.Memories {
		if memory.Text == "" {
			return fmt.Errorf("memory %d has no text", i+1)
		}
	}
	for i, r := range slices.Concat(b.Changes, b.Held) {
		if !r.wellFormed() || (r.State == Held) != (i >= len(b.Changes)) {
			return fmt.Errorf("change %d is damaged", i+1)
		}
	}
	for i, never := range b.Never {
		if !isOwnID(never.ID) {
			return fmt.Errorf("never-again entry %d has a bad id", i+1)
		}
	}
	return nil
}

func (r record) wellFormed() bool {
	if r.State == Forgotten {
		return isOwnID(r.ID)
	}
	return isOwnID(r.ID) && slices.Equal(r.Before, texts(r.Removed)) && r.After == r.Added.Text &&
		(r.Kind == Learned || r.Kind == SetAside || len(r.Removed) > 0) && !slices.Contains(r.Before, "")
}

func (o *Owner) restore(ctx context.Context, d *draft, b backup) error {
	wanted := map[string]int{}
	for _, memory := range b.Memories {
		key := memory.key()
		if wanted[key]++; wanted[key] > len(d.left[key]) {
			d.add(memory)
		} else if memory.Traits != (traits{}) {
			put(d, prefixTraits+key, memory.Traits)
		}
	}
	var extra []known
	for _, memory := range d.book {
		if wanted[memory.key()]--; wanted[memory.key()] < 0 {
			extra = append(extra, memory)
		}
	}
	if extra, _ = d.take(extra...); len(extra) > 0 {
		r := propose(SetAside, extra, "", "The backup that was restored did not have them.")
		r.ID, r.At, r.From, r.Unnoted = o.digest.newID(d.now), d.now, FromRestore, true
		put(d, prefixChange+r.ID, r)
	}
	for _, r := range b.Changes {
		r.Unnoted = true
		put(d, prefixChange+r.ID, r)
	}
	for _, never := range b.Never {
		put(d, prefixNever+never.ID, never)
	}
	for _, r := range b.Held {
		if answered, err := find[record](ctx, o, prefixChange, r.ID); err != nil {
			return err
		} else if !answered.Exists() {
			put(d, prefixHeld+r.ID, r)
		}
	}
	return nil
}
