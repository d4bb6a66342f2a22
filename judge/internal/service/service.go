// Package service is the HTTP side that the model clients share. It turns failures into
// the judge's kinds of error before any SDK sees them, in words that hold no key or prompt.
package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/judge"
)

const (
	// timeout is only a backstop: local models are slow, and callers set a deadline.
	timeout = 10 * time.Minute
	maxBody = 8 << 20
)

// ErrMalformed is a successful response that cannot be decoded.
var ErrMalformed = fmt.Errorf("%w: the service's response was not in its documented form", judge.ErrUnreadable)

// Settings are what every model client needs.
type Settings struct {
	Model, APIKey, BaseURL string
	Client                 *http.Client
}

// Prepare checks the settings and fills in defaults. The maker's own address needs a key.
// The client that it returns follows no redirect, which could carry a key and mail elsewhere.
func (s Settings) Prepare(makersURL string) (Settings, error) {
	s.Model, s.APIKey = strings.TrimSpace(s.Model), strings.TrimSpace(s.APIKey)
	s.BaseURL = cmp.Or(strings.TrimRight(strings.TrimSpace(s.BaseURL), "/"), makersURL)
	base, err := url.Parse(s.BaseURL)
	switch {
	case s.Model == "":
		return s, errors.New("Options.Model is required")
	case s.APIKey == "" && s.BaseURL == makersURL:
		return s, errors.New("Options.APIKey is required")
	case strings.ContainsFunc(s.APIKey, unicode.IsControl):
		return s, errors.New("Options.APIKey has a line break or another control character in it")
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return s, errors.New("Options.BaseURL must be an address that starts with http:// or https://")
	}
	s.Client = httpx.NoRedirects(cmp.Or(s.Client, &http.Client{Timeout: timeout}))
	s.Client.Transport = transport{next: cmp.Or(s.Client.Transport, http.DefaultTransport), key: s.APIKey}
	return s, nil
}

// transport passes on only whole, successful responses.
type transport struct {
	next http.RoundTripper
	key  string
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, broken(err)
	}
	defer resp.Body.Close()
	body, err := httpx.ReadBody(resp.Body, maxBody)
	switch {
	case resp.StatusCode >= http.StatusMultipleChoices:
		return nil, refusal(resp, body, t.key)
	case err != nil:
		return nil, broken(err)
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// broken counts a call as unbilled only when no connection was made.
func broken(err error) *Failure {
	err = httpx.StripURL(err)
	op, isOp := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	if untrusted || notTLS || isOp && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &Failure{err: fmt.Errorf("%w: %w", judge.ErrUnavailable, err)}
	}
	return &Failure{err: fmt.Errorf("the call to the model broke off: %w", err)}
}

// Explain makes an error of a client, or of an SDK on top of it, fit to show.
// An SDK's own errors are about decoding and may quote the body, so their text is dropped.
func Explain(ctx context.Context, err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.err
	}
	if ctx.Err() != nil {
		return broken(ctx.Err()).err
	}
	if timedOut, ok := errors.AsType[net.Error](err); ok {
		return broken(timedOut).err
	}
	return ErrMalformed
}
