package records

import (
	"cmp"

	"github.com/checkins/checkins/internal/errtext"
)

// The sizes of a page that a host asks for.
const (
	DefaultPage = 100
	MaxPage     = 1000
)

// PageSize checks a host's request for a page, where a limit of zero means [DefaultPage].
// after must be empty or pass isID. A refusal is of the kind invalid.
func PageSize(invalid error, limit int, after string, isID func(string) bool) (int, error) {
	if limit < 0 || limit > MaxPage {
		return 0, errtext.Errorf(invalid, "the limit must be from 1 to 1,000, not %d", limit)
	}
	if after != "" && !isID(after) {
		return 0, errtext.Errorf(invalid, "after must be the next value of an earlier page")
	}
	return cmp.Or(limit, DefaultPage), nil
}
