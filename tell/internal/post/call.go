package post

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/checkins/checkins/internal/httpx"
)

// Call is the HTTP client for one request that a vendor's library makes. It bounds the reply, and keeps
// the outcome, because a library's own error may quote the URL or the reply and so cannot be passed on.
type Call struct {
	Reply Reply
	// Err is why no reply came, without the URL.
	Err      error
	endpoint Endpoint
}

// Call returns a [Call] to the endpoint.
func (e Endpoint) Call() *Call { return &Call{endpoint: e} }

// Do sends req to the endpoint's URL, whatever address the library gave it.
// The response's body is already read, up to the limit.
func (c *Call) Do(req *http.Request) (*http.Response, error) {
	to := *c.endpoint.URL
	to.Path = "/" + strings.TrimPrefix(to.Path, "/") // A path joined to a bare host has no slash.
	req.URL, req.Host = &to, to.Host
	resp, err := c.endpoint.client.Do(req)
	if err != nil {
		c.Err = httpx.StripURL(err)
		return nil, c.Err
	}
	defer resp.Body.Close()
	c.Reply = Read(resp)
	read := *resp
	read.Body = io.NopCloser(bytes.NewReader(c.Reply.Body))
	return &read, nil
}
