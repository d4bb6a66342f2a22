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
// set aside as one change, which can be undone. What was undone or forgotten since stays so.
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
		_, err := o.ChangeSettings(ctx, SettingsChange{TidyUp: &b.Settings.TidyUp, Learning: &b.Settings.Learning})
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
	b, err := o.answeredSince(ctx, b, d)
	if err != nil {
		return err
	}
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
		put(d, prefixHeld+r.ID, r)
	}
	return nil
}

// answeredSince returns the backup as it would be after the person's later undos, answers and forgetting.
func (o *Owner) answeredSince(ctx context.Context, b backup, d *draft) (backup, error) {
	changes, err := all[record](ctx, o.space, prefixChange)
	if err != nil {
		return b, err
	}
	never, err := o.readNever(ctx)
	if err != nil {
		return b, err
	}
	states := make(map[string]State, len(changes))
	for _, r := range changes {
		states[r.ID] = r.State
	}
	b.Memories, b.Changes, b.Never = slices.Clone(b.Memories), slices.Clone(b.Changes), slices.Clone(b.Never)
	b.Held = slices.DeleteFunc(slices.Clone(b.Held), func(r record) bool { return states[r.ID] != "" })
	for i, r := range slices.Backward(b.Changes) {
		if !r.standing() || states[r.ID] != Undone {
			continue
		}
		if at := slices.IndexFunc(b.Memories, func(memory known) bool { return memory.Traits.Change == r.ID }); at >= 0 {
			b.Memories = slices.Replace(b.Memories, at, at+1, r.Removed...)
		}
		b.Changes[i].State = Undone
	}
	for _, entry := range never.entries {
		if len(entry.Forgotten) > 0 && !slices.ContainsFunc(b.Never, func(old Never) bool { return old.ID == entry.ID }) {
			b.forget(entry.Forgotten, d)
		}
	}
	return b, nil
}

// forget takes the wordings out of the backup, apart from a memory that the person has written again.
func (b *backup) forget(gone wordings, d *draft) {
	b.Memories = slices.DeleteFunc(b.Memories, func(memory known) bool { return gone.hold(memory.Text) && !d.has(memory.Entry) })
	for _, list := range [][]record{b.Changes, b.Held} {
		for i, r := range list {
			list[i], _ = gone.scrub(r)
		}
	}
	b.Held = slices.DeleteFunc(b.Held, func(r record) bool { return r.State == Forgotten })
	var never []Never
	for _, entry := range b.Never {
		if entry, ok := gone.scrubNever(entry); ok {
			never = append(never, entry)
		}
	}
	b.Never = never
}
