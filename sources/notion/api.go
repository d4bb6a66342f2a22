package notion

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/sources"
)

const (
	apiVersion       = "2026-03-11"
	maxReplyBytes    = 16 << 20
	statusOverloaded = 529
)

var (
	errInvalid  = errors.New("the request was refused by Notion as invalid")
	errNotFound = errors.New("it is deleted, or not shared with the integration")
)

// caller makes and counts the requests of one call.
type caller struct {
	*Source
	now      time.Time
	zone     *time.Location
	requests int
}

// list is one page of any of Notion's listings.
type list[T any] struct {
	Results    []T    `json:"results"`
	NextCursor string `json:"next_cursor"`
}

func fetch[T any](ctx context.Context, c *caller, method, path string, body io.Reader) (list[T], error) {
	var got list[T]
	req, err := http.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return got, httpx.StripURL(err)
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Notion-Version", apiVersion)
	req.Header.Set("Content-Type", "application/json")
	c.requests++
	resp, err := c.client.Do(req)
	if err != nil {
		return got, fmt.Errorf("reaching Notion: %w", httpx.StripURL(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return got, refusal(resp, c.now)
	}
	data, err := httpx.ReadBody(resp.Body, maxReplyBytes)
	if err = cmp.Or(httpx.StripURL(err), json.Unmarshal(data, &got)); err == nil && got.Results == nil {
		err = errors.New("it holds no list of results")
	}
	if err != nil {
		return got, fmt.Errorf("reading Notion's answer: %w", err)
	}
	return got, nil
}

func refusal(resp *http.Response, now time.Time) error {
	switch resp.StatusCode {
	case http.StatusBadRequest:
		return errInvalid
	case http.StatusNotFound:
		return errNotFound
	case http.StatusUnauthorized:
		return fmt.Errorf("%w: Notion says that the token is wrong or revoked", sources.ErrSignedOut)
	case http.StatusForbidden:
		return fmt.Errorf("%w: the Notion integration is not allowed to read content", sources.ErrSignedOut)
	case http.StatusTooManyRequests, statusOverloaded:
		pause := cmp.Or(httpx.RetryAfter(resp.Header, now), pollInterval)
		return &sources.RetryError{After: pause, Err: fmt.Errorf("status %d from Notion, which asks for a pause", resp.StatusCode)}
	}
	return fmt.Errorf("status %d from Notion", resp.StatusCode)
}

// results is a stretch of the pages, the most recently edited first.
type results list[page]

func (c *caller) search(ctx context.Context, from string) (results, error) {
	query := `{"filter":{"property":"object","value":"page"},"sort":{"timestamp":"last_edited_time","direction":"descending"},"page_size":100`
	if from != "" {
		quoted, err := json.Marshal(from)
		if err != nil {
			return results{}, err
		}
		query += `,"start_cursor":` + string(quoted)
	}
	found, err := fetch[page](ctx, c, http.MethodPost, "/v1/search", strings.NewReader(query+"}"))
	return results(found), err
}

func (r results) live() []page {
	return slices.DeleteFunc(slices.Clone(r.Results), func(p page) bool { return p.InTrash })
}

// next is the cursor of the results that follow, unless those are all older than floor.
func (r results) next(floor time.Time) string {
	if len(r.Results) > 0 && r.Results[len(r.Results)-1].Edited.Before(floor) {
		return ""
	}
	return r.NextCursor
}
