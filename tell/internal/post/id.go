package post

import (
	"strings"
	"time"

	"github.com/checkins/checkins/internal/ids"
)

// HeaderID returns a notice's id for use in a header. The check-in's ids pass unchanged;
// one that a header cannot hold is hashed, and a missing one is made up.
func HeaderID(id string) string {
	switch {
	case id == "":
		return ids.New(time.Now())
	case !IsName(id):
		return ids.Hash(id)
	default:
		return id
	}
}

// IsName reports whether s is 1 to 64 ASCII letters, digits, "-" or "_".
func IsName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return s != "" && len(s) <= 64 && strings.Trim(s, allowed) == ""
}
