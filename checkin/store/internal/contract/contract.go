// Package contract holds the rules of [store.Store] that every implementation applies alike.
package contract

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/checkins/checkins/checkin/store"
)

const (
	maxOwnerBytes = 200
	maxKeyBytes   = 1024
)

// CheckOwner refuses an owner that no store can hold.
func CheckOwner(owner string) error { return checkName("owner", owner, maxOwnerBytes) }

// CheckCommit refuses a commit that breaks the contract.
func CheckCommit(owner string, writes []store.Write) error {
	if err := CheckOwner(owner); err != nil {
		return err
	}
	seen := make(map[string]bool, len(writes))
	for _, w := range writes {
		if err := checkName("key", w.Key, maxKeyBytes); err != nil {
			return err
		}
		switch {
		case seen[w.Key]:
			return fmt.Errorf("key %q appears twice in one commit", w.Key)
		case w.Op < store.Put || w.Op > store.Check:
			return fmt.Errorf("key %q has the unknown operation %d", w.Key, w.Op)
		}
		seen[w.Key] = true
	}
	return nil
}

func checkName(what, name string, limit int) error {
	switch {
	case name == "":
		return fmt.Errorf("the %s is empty", what)
	case len(name) > limit:
		return fmt.Errorf("the %s is longer than %d bytes", what, limit)
	case !utf8.ValidString(name) || strings.ContainsRune(name, 0):
		return fmt.Errorf("the %s %q is not UTF-8 without NUL", what, name)
	}
	return nil
}

// Condition returns a conflict unless w may apply to a record at the current version.
func Condition(w store.Write, current store.Version) error {
	if w.If == store.Any || w.If == current {
		return nil
	}
	return Conflict(w.Key)
}

// Conflict is [store.ErrConflict] for one key.
func Conflict(key string) error { return fmt.Errorf("key %q: %w", key, store.ErrConflict) }

// NewerFormat is [store.ErrNewerFormat] for data in the given format.
func NewerFormat(format int64) error {
	return fmt.Errorf("%w (format %d; this version reads %d)", store.ErrNewerFormat, format, store.Format)
}

// Time undoes [time.Time.UnixMicro], and gives the zero time back as it was.
func Time(micros int64) time.Time {
	if t := time.UnixMicro(micros).UTC(); !t.IsZero() {
		return t
	}
	return time.Time{}
}
