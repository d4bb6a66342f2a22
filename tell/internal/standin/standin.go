// Package standin plays an HTTP service on loopback, for the channels' tests.
package standin

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/tell/telltest"
)

// Answer is what the service says.
type Answer struct {
	Status int
	Body   string
	Header http.Header
}

// Request is what the service was sent.
type Request struct {
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Server keeps the requests that it is sent.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// Start serves the answers in turn, and then the last again, until the test ends.
func Start(t *testing.T, answers ...Answer) *Server {
	return serve(t, func(w http.ResponseWriter, _ *http.Request, sent []Request) {
		answer := answers[min(len(sent), len(answers))-1]
		maps.Copy(w.Header(), answer.Header)
		w.WriteHeader(answer.Status)
		_, _ = io.WriteString(w, answer.Body)
	})
}

// InState serves the answer for a state, or skips the test if there is none.
// It needs none for a service that is down, unreachable or hanging.
func InState(t *testing.T, state telltest.State, answers map[telltest.State]Answer) *Server {
	switch state {
	case telltest.Down:
		return serve(t, func(w http.ResponseWriter, r *http.Request, sent []Request) {
			http.Error(w, r.URL.String()+r.Header.Get("Authorization")+string(sent[0].Body), http.StatusBadGateway)
		})
	case telltest.Unreachable:
		return serve(t, func(http.ResponseWriter, *http.Request, []Request) { panic(http.ErrAbortHandler) })
	case telltest.Hanging:
		return serve(t, func(_ http.ResponseWriter, r *http.Request, _ []Request) { <-r.Context().Done() })
	}
	answer, ok := answers[state]
	if !ok {
		t.Skipf("the service is never %s", state)
	}
	return Start(t, answer)
}

// Throttled is a 429 that asks, in its header, for [telltest.Pause].
func Throttled() Answer {
	return Answer{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"7"}}}
}

func serve(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, sent []Request)) *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, Request{r.URL, r.Header, body})
		sent := s.requests
		s.mu.Unlock()
		answer(w, r, sent)
	}))
	t.Cleanup(s.Close)
	return s
}

// Requests returns all that the server was sent, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Texts makes a [telltest.Channel.Received] from a function that reads one request.
func (s *Server) Texts(read func(Request) string) func() []string {
	return func() []string {
		var texts []string
		for _, r := range s.Requests() {
			texts = append(texts, read(r))
		}
		return texts
	}
}

// Decode reads JSON as a T.
func Decode[T any](t *testing.T, body []byte) T {
	t.Helper()
	var message T
	require.NoError(t, json.Unmarshal(body, &message))
	return message
}
