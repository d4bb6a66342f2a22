package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/guard"
)

// route is one line of the API. The OpenAPI document and the tests of access are made from these.
type route struct {
	pattern string
	access  access
	// status is the answer when all goes well.
	status  int
	handler handler
	summary string
}

// routes is the whole API.
func (s *server) routes() []route {
	return slices.Concat(
		s.orderRoutes(), s.checkInRoutes(), s.connectionRoutes(), s.modelRoutes(), s.memoryRoutes(),
		s.observationRoutes(), s.routineRoutes(), s.guardRoutes(),
	)
}

// api routes the requests under /api, and words its own 404 and 405 as JSON.
func (s *server) api() http.Handler {
	mux := http.NewServeMux()
	for _, rt := range s.routes() {
		mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) { s.serveRoute(rt, w, r) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern != "" {
			mux.ServeHTTP(w, r)
		} else if allowed := methodsFor(mux, *r); allowed != "" {
			w.Header().Set("Allow", allowed)
			fail(w, refuse(http.StatusMethodNotAllowed, "this route takes %s, not %.20s", allowed, r.Method))
		} else {
			fail(w, refuse(http.StatusNotFound, "there is no route %.100q: see /openapi.json", r.URL.Path))
		}
	})
}

func methodsFor(mux *http.ServeMux, r http.Request) string {
	var allowed []string
	for _, r.Method = range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := mux.Handler(&r); pattern != "" {
			allowed = append(allowed, r.Method)
		}
	}
	return strings.Join(allowed, ", ")
}

func (s *server) serveRoute(rt route, w http.ResponseWriter, r *http.Request) {
	if err := s.authorize(r.Context(), callerOf(r.Context()), rt.access); err != nil {
		fail(w, err)
		return
	}
	if rt.handler.limit > 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(slowestAnswer)) // Without it, the server's own holds.
	}
	body, err := readBody(r, max(rt.handler.limit, bodyLimit))
	if err != nil {
		fail(w, err)
		return
	}
	out, err := rt.handler.serve(r, body)
	if waiting, ok := errors.AsType[awaitingApproval](err); ok {
		respond(w, http.StatusAccepted, waiting)
	} else if err != nil {
		fail(w, err)
	} else {
		respond(w, rt.status, s.present(callerOf(r.Context()), out))
	}
}

// present makes an answer, or each item of a page, fit to be shown to its caller.
func (s *server) present(caller guard.Caller, answer any) any {
	labels := s.labels()
	show := labels.apply
	if caller != guard.ByOwner {
		show = func(answer any) any { return maskCodes(labels.apply(answer)) }
	}
	if page, ok := answer.(listPage); ok {
		page.items = mapped(page.items, show)
		return page.body()
	}
	return show(answer)
}

func respond(w http.ResponseWriter, status int, body any) {
	if status == http.StatusNoContent {
		w.WriteHeader(status)
		return
	}
	data, err := json.Marshal(body)
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // A caller who has left cannot be told.
}

// problem is the body of every error.
type problem struct {
	Message string `json:"error"`
	status  int
}

func (p problem) Error() string { return p.Message }

func refuse(status int, format string, args ...any) error {
	return problem{fmt.Sprintf(format, args...), status}
}

func fail(w http.ResponseWriter, err error) {
	p := explain(err)
	if p.status == http.StatusInternalServerError {
		slog.Error("a request failed", "error", err)
	}
	respond(w, p.status, p)
}

func explain(err error) problem {
	if p, ok := errors.AsType[problem](err); ok {
		return p
	}
	switch kind := checkin.KindOf(err); kind {
	case checkin.KindCanceled:
		return problem{"the request was given up, or the server is stopping", kind.HTTPStatus()}
	case checkin.KindInternal, checkin.KindUpstream, checkin.KindTimeout:
		return problem{checkin.Plainly(err), kind.HTTPStatus()}
	default:
		return problem{err.Error(), kind.HTTPStatus()}
	}
}
