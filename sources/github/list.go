package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/sources"
)

const (
	defaultInterval = time.Minute
	maxReplyBytes   = 8 << 20
)

type query struct {
	since, before   time.Time
	page            int
	ifModifiedSince string
}

func (q query) path() string {
	// GitHub's bounds are exclusive, and in whole seconds.
	values := url.Values{"all": {"true"}, "per_page": {"50"}, "since": {q.since.Add(-time.Second).UTC().Format(time.RFC3339)}}
	if !q.before.IsZero() {
		values.Set("before", q.before.Add(time.Second).UTC().Format(time.RFC3339))
	}
	if q.page > 0 {
		values.Set("page", strconv.Itoa(q.page))
	}
	return "notifications?" + values.Encode()
}

type reply struct {
	things       []sources.Thing
	unchanged    bool
	nextPage     int
	lastModified string
	interval     time.Duration
}

// list builds its own request because the client's ListNotifications cannot be conditional.
func (s *Source) list(ctx context.Context, q query, now time.Time, zone *time.Location) (reply, error) {
	req, err := s.client.NewRequest(ctx, http.MethodGet, q.path(), nil)
	if err != nil {
		return reply{}, httpx.StripURL(err)
	}
	if q.ifModifiedSince != "" {
		req.Header.Set("If-Modified-Since", q.ifModifiedSince)
	}
	resp, err := s.client.BareDo(req)
	if resp == nil {
		return reply{}, fmt.Errorf("reaching GitHub: %w", httpx.StripURL(err))
	}
	defer resp.Body.Close()
	seconds, _ := strconv.ParseFloat(resp.Header.Get("X-Poll-Interval"), 64)
	got := reply{interval: cmp.Or(httpx.Pause(seconds), defaultInterval), lastModified: resp.Header.Get("Last-Modified")}
	if got.unchanged = resp.StatusCode == http.StatusNotModified; got.unchanged {
		return got, nil
	}
	if err != nil {
		return reply{}, refusal(resp, err, now)
	}
	var threads []*gh.Notification
	body, err := httpx.ReadBody(resp.Body, maxReplyBytes)
	if err = cmp.Or(httpx.StripURL(err), json.Unmarshal(body, &threads)); err != nil {
		return reply{}, fmt.Errorf("reading GitHub's answer: %w", err)
	}
	for _, thread := range threads {
		got.things = append(got.things, thing(thread, zone))
	}
	if resp.NextPage > q.page {
		got.nextPage = resp.NextPage
	}
	return got, nil
}

// refusal words a failed request from its status alone, as the client's error holds the URL.
func refusal(resp *gh.Response, err error, now time.Time) error {
	status := fmt.Errorf("GitHub answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	pause := httpx.RetryAfter(resp.Header, now)
	if spent, ok := errors.AsType[*gh.RateLimitError](err); ok {
		pause = max(pause, httpx.Pause(spent.Rate.Reset.Sub(now).Seconds()), defaultInterval)
	}
	if _, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok || resp.StatusCode == http.StatusTooManyRequests {
		pause = cmp.Or(pause, defaultInterval)
	}
	switch {
	case pause > 0:
		return &sources.RetryError{After: pause, Err: fmt.Errorf("%w and asks for a pause", status)}
	case resp.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%w: %w: the token is wrong, expired or revoked", sources.ErrSignedOut, status)
	case resp.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%w: %w: the token must be a classic one with the notifications scope", sources.ErrSignedOut, status)
	}
	return status
}
