package digest

import (
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// draft is an edit of the memories in the making, with the records that go with it.
type draft struct {
	now  time.Time
	book book
	edit Edit
	// writes are by key. An empty one deletes.
	writes map[string]string
	// left holds the memories that the edit has not taken, and added counts its new ones, by key.
	left  map[string][]known
	added map[string]int
	err   error
}

func newDraft(b book, now time.Time) *draft {
	d := &draft{now: now, book: b, writes: map[string]string{}, left: make(map[string][]known, len(b)), added: map[string]int{}}
	for _, memory := range b {
		key := memory.key()
		d.left[key] = append(d.left[key], memory)
	}
	return d
}

func put[T any](d *draft, key string, value T) {
	data, err := json.Marshal(value)
	d.writes[key], d.err = string(data), errors.Join(d.err, err)
}

func (d *draft) drop(key string) { d.writes[key] = "" }

func (d *draft) has(entry Entry) bool { return len(d.left[entry.key()])+d.added[entry.key()] > 0 }

// take removes memories with the words of wanted and returns them as they are now.
// If any is gone, it removes none.
func (d *draft) take(wanted ...known) ([]known, bool) {
	need := map[string]int{}
	for _, memory := range wanted {
		key := memory.key()
		if need[key]++; need[key] > len(d.left[key]) {
			return nil, false
		}
	}
	taken := make([]known, len(wanted))
	for i, memory := range wanted {
		key := memory.key()
		twins := d.left[key]
		at := max(0, slices.IndexFunc(twins, func(twin known) bool { return twin.ID == memory.ID }))
		taken[i], twins[at] = twins[at], twins[0]
		d.left[key] = twins[1:]
		d.edit.Remove = append(d.edit.Remove, taken[i].Entry)
		if !d.has(memory.Entry) {
			d.drop(prefixTraits + key)
		}
	}
	return taken, true
}

func (d *draft) add(memory known) {
	d.edit.Add = append(d.edit.Add, memory.Entry)
	d.added[memory.key()]++
	if memory.Traits == (traits{}) {
		d.drop(prefixTraits + memory.key())
	} else {
		put(d, prefixTraits+memory.key(), memory.Traits)
	}
}

// tallies says how the edit changes the number of memories with each key.
func (d *draft) tallies() map[string]tally {
	shift := map[string]int{}
	for _, entry := range d.edit.Remove {
		shift[entry.key()]--
	}
	for _, entry := range d.edit.Add {
		shift[entry.key()]++
	}
	tallies := map[string]tally{}
	for key, by := range shift {
		if after := len(d.left[key]) + d.added[key]; by != 0 {
			tallies[key] = tally{Before: after - by, After: after}
		}
	}
	return tallies
}
