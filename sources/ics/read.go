package ics

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/sources"
)

const (
	maxBytes = 64 << 20
	// maxValidator keeps a server's header from swelling the cursor.
	maxValidator = 512
)

// version identifies one state of a calendar.
type version struct{ digest, etag, modified string }

func (v version) String() string { return v.digest + "\n" + v.etag + "\n" + v.modified }

func parseVersion(s string) version {
	var v version
	v.digest, s, _ = strings.Cut(s, "\n")
	v.etag, v.modified, _ = strings.Cut(s, "\n")
	return v
}

// read returns the calendar's text, which may be left out if its version is the known one.
func (s *Source) read(ctx context.Context, known version) (string, version, error) {
	if s.url != "" {
		return s.download(ctx, known)
	}
	// Opening a pipe would block, deaf to the context.
	if info, err := os.Stat(s.path); err == nil && !info.Mode().IsRegular() {
		return "", version{}, fmt.Errorf("%s is not a calendar file", s.path)
	}
	file, err := os.Open(s.path)
	if err != nil {
		return "", version{}, err
	}
	defer file.Close()
	return readText(file)
}

func (s *Source) download(ctx context.Context, known version) (string, version, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
	if err != nil {
		return "", version{}, httpx.StripURL(err)
	}
	req.Header.Set("Accept", "text/calendar, */*")
	for name, value := range map[string]string{"If-None-Match": known.etag, "If-Modified-Since": known.modified} {
		if value != "" && len(value) < maxValidator {
			req.Header.Set(name, value)
		}
	}
	res, err := s.client.Do(req)
	if err != nil {
		return "", version{}, fmt.Errorf("the calendar could not be fetched: %w", httpx.StripURL(err))
	}
	defer res.Body.Close()
	if res.StatusCode == http.StatusNotModified && known.digest != "" {
		return "", known, nil
	}
	if res.StatusCode != http.StatusOK {
		return "", version{}, refusal(res)
	}
	text, v, err := readText(res.Body)
	v.etag = fmt.Sprintf("%.*s", maxValidator, res.Header.Get("ETag"))
	v.modified = fmt.Sprintf("%.*s", maxValidator, res.Header.Get("Last-Modified"))
	return text, v, err
}

func refusal(res *http.Response) error {
	err := fmt.Errorf("the calendar's server answered %d %s", res.StatusCode, http.StatusText(res.StatusCode))
	if pause := httpx.RetryAfter(res.Header, time.Now()); pause > 0 || res.StatusCode == http.StatusTooManyRequests {
		return &sources.RetryError{After: max(pause, time.Second), Err: err}
	}
	if res.StatusCode == http.StatusUnauthorized || res.StatusCode == http.StatusGone {
		return fmt.Errorf("%w: %w", sources.ErrSignedOut, err)
	}
	return err
}

func readText(r io.Reader) (string, version, error) {
	data, err := httpx.ReadBody(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes)
	if errors.Is(err, httpx.ErrTooLarge) {
		return "", version{}, fmt.Errorf("the calendar is larger than %d MiB", maxBytes>>20)
	}
	if err != nil {
		return "", version{}, fmt.Errorf("the calendar could not be read to its end: %w", err)
	}
	return string(data), version{digest: digest(data)}, nil
}

// digest leaves out DTSTAMP, which many servers renew on every download.
func digest(data []byte) string {
	sum := sha256.New()
	for len(data) > 0 {
		var kept []byte
		kept, data, _ = bytes.Cut(data, []byte("\nDTSTAMP:"))
		sum.Write(kept)
		data = bytes.TrimLeft(data, "0123456789TZ")
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
