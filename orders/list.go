package orders

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/checkins/checkins/internal/lexis"
)

// duplicateShare is the share of stems from which two orders can be the same.
const duplicateShare = 0.85

// List is one person's orders, oldest first. A method that returns an error leaves it untouched.
type List []Order

// Add keeps an order that the person typed, on unless c says off. Typing a draft's words
// keeps that draft, and typing a told reminder's sets it again, each under its own id.
func (l *List) Add(id string, c Change, now time.Time) (Order, error) {
	c.State = cmp.Or(c.State, new(On))
	o, err := c.Order(now)
	if err != nil {
		return Order{}, err
	}
	o.ID = id
	if twin := l.twinOf(o); twin != nil && (twin.State == Draft || twin.spent()) {
		return l.Change(twin.ID, c, now)
	}
	return l.insert(o)
}

// Suggest adds a draft that the assistant offered in the named chat. Nothing uses a draft.
func (l *List) Suggest(id, text, chat string, now time.Time) (Order, error) {
	return l.SuggestWith(id, Change{Text: &text}, chat, now)
}

// SuggestWith is [List.Suggest] for words that come with a reading.
func (l *List) SuggestWith(id string, c Change, chat string, now time.Time) (Order, error) {
	o, err := c.Order(now)
	if err != nil {
		return Order{}, err
	}
	o.ID, o.State, o.Origin = id, Draft, Origin{Suggested: true, Chat: shorten(oneLine(chat), MaxText)}
	return l.insert(o)
}

func (l *List) insert(o Order) (Order, error) {
	if twin := l.twinOf(o); twin != nil {
		return Order{}, &DuplicateError{Existing: twin.clone()}
	}
	return l.become(append(slices.Clone(*l), o), o)
}

func (l *List) become(next List, changed Order) (Order, error) {
	if err := next.checkWhole(); err != nil {
		return Order{}, err
	}
	*l = next
	return changed.clone(), nil
}

// Change edits an order. Turning a draft on or off keeps it.
func (l *List) Change(id string, c Change, now time.Time) (Order, error) {
	next := slices.Clone(*l)
	old := next.Find(id)
	if old == nil {
		return Order{}, notFound(id)
	}
	o, err := c.apply(*old, now)
	if err != nil {
		return Order{}, err
	}
	if o.Text != old.Text {
		if twin := l.twinOf(o); twin != nil {
			return Order{}, &DuplicateError{Existing: twin.clone()}
		}
	}
	*old = o
	return l.become(next, o)
}

// Remove deletes an order, or declines a draft.
func (l *List) Remove(id string) error {
	if l.Find(id) == nil {
		return notFound(id)
	}
	*l = slices.DeleteFunc(slices.Clone(*l), func(o Order) bool { return o.ID == id })
	return nil
}

func notFound(id string) error {
	return fmt.Errorf("%w: none has the id %.64q", ErrNotFound, id)
}

// Find returns the list's own order with that id, or nil.
func (l List) Find(id string) *Order {
	if i := slices.IndexFunc(l, func(o Order) bool { return o.ID == id }); i >= 0 {
		return &l[i]
	}
	return nil
}

// twinOf returns another order that says the same as o, a kept one before a draft.
func (l List) twinOf(o Order) *Order {
	subject := lexis.Subject(o.Text)
	for _, other := range l.Sorted() {
		if other.ID != o.ID && lexis.Same(subject, lexis.Subject(other.Text), duplicateShare) {
			return &other
		}
	}
	return nil
}

// Sorted returns a copy to show: on, then off, then drafts, and newest first in each. It is never nil.
func (l List) Sorted() List {
	sorted := l.oldestFirst(func(Order) bool { return true })
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b Order) int {
		return cmp.Compare(slices.Index(states, a.State), slices.Index(states, b.State))
	})
	return sorted
}

// Watching returns a copy of the orders that things are judged against, oldest first.
func (l List) Watching() List {
	return l.oldestFirst(Order.Watching)
}

// Texts returns each order's words.
func (l List) Texts() []string {
	texts := make([]string, len(l))
	for i, o := range l {
		texts[i] = o.Text
	}
	return texts
}

func (l List) oldestFirst(keep func(Order) bool) List {
	kept := make(List, 0, len(l))
	for _, o := range l {
		if keep(o) {
			kept = append(kept, o.clone())
		}
	}
	slices.SortStableFunc(kept, func(a, b Order) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return kept
}

// Validate checks a list that came from elsewhere, such as a backup, against the limits and each order's rules.
func (l List) Validate() error {
	if err := l.checkWhole(); err != nil {
		return err
	}
	for i, o := range l {
		if err := o.validate(); err != nil {
			return fmt.Errorf("order %d: %w", i+1, err)
		}
	}
	return nil
}

func (l List) checkWhole() error {
	drafts := 0
	ids := make(map[string]bool, MaxKept+MaxDrafts)
	for i, o := range l {
		if o.State == Draft {
			drafts++
		}
		switch {
		case drafts > MaxDrafts:
			return fmt.Errorf("%w: at most %d drafts can wait, so keep or decline one first", ErrLimit, MaxDrafts)
		case i+1-drafts > MaxKept:
			return fmt.Errorf("%w: at most %d orders can be kept, on or off, so remove one first", ErrLimit, MaxKept)
		case o.ID == "" || ids[o.ID]:
			return invalid("order %d has no id of its own", i+1)
		}
		ids[o.ID] = true
	}
	return nil
}
