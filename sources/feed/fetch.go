package feed

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/sources"
)

const maxValidatorBytes = 512

type validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
}

type document struct {
	unchanged  bool
	validators validators
	entries    []entry
}

func (s *Source) fetch(ctx context.Context, known validators, now time.Time) (document, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url.String(), nil)
	if err != nil {
		return document{}, httpx.StripURL(err)
	}
	req.Header.Set("User-Agent", "checkins")
	req.Header.Set("Accept", "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.8")
	if known.ETag != "" {
		req.Header.Set("If-None-Match", known.ETag)
	}
	if known.LastModified != "" {
		req.Header.Set("If-Modified-Since", known.LastModified)
	}
	resp, err := s.client.Do(req)
	if err != nil {
		return document{}, fmt.Errorf("fetching the feed: %w", httpx.StripURL(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotModified && known != (validators{}) {
		return document{unchanged: true}, nil
	}
	if resp.StatusCode != http.StatusOK {
		return document{}, s.refusal(resp, now)
	}
	body, err := httpx.ReadBody(transform.NewReader(resp.Body, unicode.BOMOverride(transform.Nop)), MaxBytes)
	if err != nil {
		return document{}, fmt.Errorf("fetching the feed: %w", httpx.StripURL(err))
	}
	doc := document{validators: validators{resp.Header.Get("ETag"), resp.Header.Get("Last-Modified")}}
	if len(doc.validators.ETag)+len(doc.validators.LastModified) > maxValidatorBytes {
		doc.validators = validators{}
	}
	doc.entries, err = parse(body)
	return doc, err
}

func (s *Source) refusal(resp *http.Response, now time.Time) error {
	err := fmt.Errorf("the feed's server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	pause := httpx.RetryAfter(resp.Header, now)
	switch {
	case pause > 0 || resp.StatusCode == http.StatusTooManyRequests:
		return &sources.RetryError{After: cmp.Or(pause, s.every), Err: err}
	case resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusGone:
		return fmt.Errorf("%w: %w", sources.ErrSignedOut, err)
	}
	return err
}
