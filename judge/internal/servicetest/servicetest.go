// Package servicetest is a loopback model service, and the failures that every client must sort alike.
package servicetest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/checkins/checkins/judge"
)

// Key, and the "private" in Prompt's text, must never show in an error.
const Key = "sk_private_key"

// Prompt has a schema whose properties are not in alphabetical order.
func Prompt() judge.Prompt {
	return judge.Prompt{System: "rules", User: "private mail", Schema: json.RawMessage(Schema), MaxTokens: 300}
}

// Schema is that of [Prompt].
const Schema = `{"type":"object","properties":{"why":{"type":"string"},"answer":{"type":"boolean"}}}`

// Response is one scripted response. The zero Status is 200.
type Response struct {
	Status int
	Header map[string]string
	Body   string
}

// Request is what the service received.
type Request struct {
	Path, Body string
	Header     http.Header
}

// Server gives its responses in turn, and then repeats the last.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// Start runs a server that the caller closes.
func Start(responses ...Response) *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		response := responses[min(len(s.requests), len(responses)-1)]
		s.requests = append(s.requests, Request{Path: r.URL.RequestURI(), Body: string(body), Header: r.Header})
		w.Header().Set("Content-Type", "application/json")
		for name, value := range response.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(max(response.Status, http.StatusOK))
		_, _ = io.WriteString(w, response.Body)
	}))
	return s
}

// Serve runs a server until the test ends.
func Serve(t *testing.T, responses ...Response) *Server {
	s := Start(responses...)
	t.Cleanup(s.Close)
	return s
}

// Requests are those received so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}
