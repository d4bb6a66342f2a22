package main

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strconv"

	"github.com/checkins/checkins/checkin"
)

const maxPage = 1000

// handler translates between HTTP and one call of the library.
type handler struct {
	serve func(r *http.Request, body []byte) (any, error)
	// limit raises the size of the body past bodyLimit.
	limit int64

	// The rest describes it for the OpenAPI document: the types of the body and the answer,
	// the field that holds the answer if it is a list, and the query's parameters.
	in, out reflect.Type
	list    string
	query   []string
}

// uploads answers a request whose body is a file.
func uploads[Out any](f func(*http.Request, []byte) (Out, error), query ...string) handler {
	return handler{
		serve: func(r *http.Request, body []byte) (any, error) { return f(r, body) },
		in:    reflect.TypeFor[[]byte](), out: reflect.TypeFor[Out](), query: query,
	}
}

// takes answers a request whose body is JSON.
func takes[In, Out any](f func(*http.Request, In) (Out, error)) handler {
	h := uploads(func(r *http.Request, body []byte) (out Out, err error) {
		in, err := readJSON[In, Out](body)
		if err != nil {
			return out, err
		}
		return f(r, in)
	})
	h.in = reflect.TypeFor[In]()
	return h
}

// orNoBody takes an empty body for an empty object.
func orNoBody(h handler) handler {
	serve := h.serve
	h.serve = func(r *http.Request, body []byte) (any, error) {
		if len(body) == 0 {
			body = []byte("{}")
		}
		return serve(r, body)
	}
	return h
}

// reads answers a request that needs no body.
func reads[Out any](f func(*http.Request) (Out, error), query ...string) handler {
	h := uploads(func(r *http.Request, _ []byte) (Out, error) { return f(r) }, query...)
	h.in = nil
	return h
}

// gives, calls, finds and does mount a method of the library as it is.

func gives[Out any](f func(context.Context) (Out, error)) handler {
	return reads(func(r *http.Request) (Out, error) { return f(r.Context()) })
}

func calls[In, Out any](f func(context.Context, In) (Out, error)) handler {
	return takes(func(r *http.Request, in In) (Out, error) { return f(r.Context(), in) })
}

func finds[Out any](f func(ctx context.Context, id string) (Out, error)) handler {
	return reads(func(r *http.Request) (Out, error) { return f(r.Context(), r.PathValue("id")) })
}

func does(f func(ctx context.Context, id string) error) handler {
	return reads(func(r *http.Request) (none, error) { return none{}, f(r.Context(), r.PathValue("id")) })
}

// none is the answer of a route that has nothing to say.
type none struct{}

// listPage is one page of a list, as {field: items, "next": next}.
type listPage struct {
	field, next string
	items       []any
}

// body is no MarshalJSON, whose output package json would go through a second time.
func (p listPage) body() map[string]any {
	body := map[string]any{p.field: orEmpty(p.items)}
	if p.next != "" {
		body["next"] = p.next
	}
	return body
}

// pages answers with one page of a list, under field. It is the largest page unless a limit is given.
func pages[T any](field string, f func(*http.Request, checkin.Paging) (checkin.Page[T], error), query ...string) handler {
	h := reads(func(r *http.Request) (listPage, error) {
		paging, err := readPaging(r)
		if err != nil {
			return listPage{}, err
		}
		paging.Limit = cmp.Or(paging.Limit, maxPage)
		page, err := f(r, paging)
		answer := listPage{field: field, next: page.Next}
		for _, item := range page.Items {
			answer.items = append(answer.items, item)
		}
		return answer, err
	}, append(query, "limit", "after")...)
	h.list, h.out = field, reflect.TypeFor[T]()
	return h
}

// paged lets pages mount a method that needs nothing of the request.
func paged[T any](f func(context.Context, checkin.Paging) (checkin.Page[T], error)) func(*http.Request, checkin.Paging) (checkin.Page[T], error) {
	return func(r *http.Request, paging checkin.Paging) (checkin.Page[T], error) { return f(r.Context(), paging) }
}

// lists pages through a list that the library gives whole.
func lists[L ~[]T, T any](field string, f func(context.Context) (L, error)) handler {
	return pages(field, func(r *http.Request, paging checkin.Paging) (checkin.Page[T], error) {
		all, err := f(r.Context())
		if err != nil {
			return checkin.Page[T]{}, err
		}
		return pageOf(all, paging)
	})
}

// pageOf cuts a page from a whole list. With no limit it is all the rest.
func pageOf[T any](all []T, paging checkin.Paging) (page checkin.Page[T], err error) {
	start, err := strconv.ParseUint("0"+paging.After, 10, 31)
	if err != nil {
		return page, refuse(http.StatusBadRequest, "after must be the next value of an earlier page")
	}
	page.Items = all[min(int(start), len(all)):]
	if paging.Limit > 0 && len(page.Items) > paging.Limit {
		page.Items, page.Next = page.Items[:paging.Limit], strconv.Itoa(int(start)+paging.Limit)
	}
	return page, nil
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// upTo lets a handler take a body of more than bodyLimit.
func upTo(limit int64, h handler) handler {
	h.limit = limit
	return h
}

// lasting lets work go on when the caller leaves, so that closing a tab cuts no paid call or delivery short.
func (s *server) lasting(h handler) handler {
	serve := h.serve
	h.serve = func(r *http.Request, body []byte) (any, error) { return serve(r.WithContext(s.lifetime), body) }
	return h
}

func readPaging(r *http.Request) (paging checkin.Paging, err error) {
	query := r.URL.Query()
	paging.After = query.Get("after")
	if text := query.Get("limit"); text != "" {
		if paging.Limit, err = strconv.Atoi(text); err != nil || paging.Limit < 1 || paging.Limit > maxPage {
			return paging, refuse(http.StatusBadRequest, "limit must be a number from 1 to %d", maxPage)
		}
	}
	return paging, nil
}
