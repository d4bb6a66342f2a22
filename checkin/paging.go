package checkin

import (
	"context"
	"slices"

	"github.com/checkins/checkins/internal/records"
)

const (
	defaultPage = records.DefaultPage
	maxPage     = records.MaxPage
)

// Paging asks for one page of a list. The zero value is the first 100.
type Paging struct {
	// After is the Next of the page before.
	After string
	// Limit is at most 1,000.
	Limit int
}

// Page is part of a list.
type Page[T any] struct {
	// Items is never nil.
	Items []T
	// Next is set while more may follow.
	Next string
}

func (p Paging) checked() (_ Paging, err error) {
	p.Limit, err = records.PageSize(ErrInvalid, p.Limit, p.After, isID)
	return p, err
}

func isID(id string) bool { return isLabel(id, 64) }

// readPage lists the records under prefix that keep accepts.
func readPage[T any](ctx context.Context, o *Owner, prefix string, paging Paging, newestFirst bool, keep func(T) bool) (Page[T], error) {
	page := Page[T]{Items: []T{}}
	paging, err := paging.checked()
	if err != nil {
		return page, err
	}
	for size := paging.Limit; ; size = maxPage {
		items, next, err := records.Page[T](ctx, o.space, prefix, paging.After, size, newestFirst)
		if err != nil {
			return page, err
		}
		items = slices.DeleteFunc(items, func(item records.Item[T]) bool { return keep != nil && !keep(item.Value) })
		if room := paging.Limit - len(page.Items); len(items) > room {
			items, next = items[:room], items[room-1].Key[len(prefix):]
		}
		page.Items, page.Next = append(page.Items, records.Values(items)...), next
		if paging.After = next; next == "" || len(page.Items) == paging.Limit {
			return page, nil
		}
	}
}

// find reads the record that an id from outside names.
func find[T any](ctx context.Context, o *Owner, what, prefix, id string) (records.Item[T], error) {
	if !isID(id) {
		return records.Item[T]{}, notFound(what, id)
	}
	item, err := records.Get[T](ctx, o.space, prefix+id)
	if err == nil && !item.Exists() {
		err = notFound(what, id)
	}
	return item, err
}
