package sourcetest

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/sources"
)

const (
	maxCursorBytes = 8 << 10
	maxKeyBytes    = 512
	maxPageThings  = 1000
)

func validPage(page sources.Page) error {
	switch {
	case page.Cursor == "":
		return errors.New("the page's cursor is empty, which would start the watch again")
	case len(page.Cursor) > maxCursorBytes:
		return fmt.Errorf("the cursor has %d bytes, over %d: keep the rest in records", len(page.Cursor), maxCursorBytes)
	case !utf8.ValidString(page.Cursor):
		return errors.New("the cursor is not valid UTF-8")
	case len(page.Things) > maxPageThings:
		return fmt.Errorf("the page has %d things, over %d: set More instead", len(page.Things), maxPageThings)
	}
	for _, record := range page.Put {
		if key := record.Key; len(key) > maxKeyBytes || !utf8.ValidString(key) || strings.Contains(key, "\x00") {
			return fmt.Errorf("record key %q is not valid UTF-8 without NUL of at most %d bytes", key, maxKeyBytes)
		}
	}
	for _, thing := range page.Things {
		if thing.ID == "" {
			return fmt.Errorf("the thing titled %q has no ID", thing.Title)
		}
		if thing.Link != "" && !strings.HasPrefix(thing.Link, "https://") {
			return fmt.Errorf("the link of thing %q is not https", thing.ID)
		}
	}
	return nil
}
