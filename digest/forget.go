package digest

import (
	"context"
	"slices"

	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/digest/internal/gate"
	"github.com/checkins/checkins/internal/records"
)

// Forget removes a memory and puts it on the never-again list, which is then the only record
// of its words. While another memory has exactly the same words, it removes only this one.
func (o *Owner) Forget(ctx context.Context, id string) error {
	return o.edit(ctx, func(d *draft) error {
		at := slices.IndexFunc(d.book, func(memory known) bool { return memory.ID == id })
		if at < 0 {
			return notFound("memory", id)
		}
		memory := d.book[at]
		if d.take(memory); d.has(memory.Entry) {
			return nil
		}
		return o.erase(ctx, d, memory.Text)
	})
}

// erase takes text, and the wordings that it was made from, out of every record.
func (o *Owner) erase(ctx context.Context, d *draft, text string) error {
	changes, err := records.List[record](ctx, o.space, store.Prefix(prefixChange).Last(0), store.Prefix(prefixHeld))
	if err != nil {
		return err
	}
	gone := wordings{text}
	for _, item := range changes {
		r := item.Value
		if r.standing() && (r.Kind == Merged || r.Kind == Reworded) && gone.hold(r.After) {
			gone = append(gone, slices.DeleteFunc(slices.Clone(r.Before), gone.hold)...)
		}
	}
	for _, item := range changes {
		if r, changed := gone.scrub(item.Value); changed && item.Value.State == Held && r.State == Forgotten {
			d.drop(item.Key)
		} else if changed {
			put(d, item.Key, r)
		}
	}
	never, err := o.readNever(ctx)
	for _, entry := range never.entries {
		if apart := slices.DeleteFunc(slices.Clone(entry.Apart), gone.hold); len(apart) < len(entry.Apart) && len(apart) > 1 {
			entry.Text, entry.Apart = apart[0], apart
			put(d, prefixNever+entry.ID, entry)
		} else if len(apart) < len(entry.Apart) || gone.hold(entry.Text) {
			d.drop(prefixNever + entry.ID)
		}
	}
	id := o.digest.newID(d.now)
	put(d, prefixNever+id, Never{ID: id, At: d.now, Text: text})
	return err
}

// wordings are the ways in which a forgotten memory was written.
type wordings []string

func (w wordings) hold(text string) bool {
	return slices.ContainsFunc(w, func(gone string) bool { return gate.Fold(gone) == gate.Fold(text) })
}

func (w wordings) scrub(r record) (record, bool) {
	switch before := slices.ContainsFunc(r.Before, w.hold); {
	case r.Kind == SetAside && before:
		r.Removed = slices.DeleteFunc(r.Removed, func(memory known) bool { return w.hold(memory.Text) })
		r.Before = texts(r.Removed)
	case before || w.hold(r.After):
		// What a forgotten memory replaced is another fact, and stays on record.
		r.Before = slices.DeleteFunc(r.Before, func(text string) bool { return r.Kind != Replaced || w.hold(text) })
		r.State, r.After, r.Quote, r.Removed, r.Added = Forgotten, "", "", nil, known{}
	case r.Quote != "" && slices.ContainsFunc(w, func(gone string) bool { return gate.Similar(gone, r.Quote) }):
		r.Quote = ""
	default:
		return r, false
	}
	return r, true
}
