// Package ids makes identifiers that sort by time and cannot be guessed.
package ids

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// New returns 27 lower-case letters and digits that sort by at, to the microsecond.
func New(at time.Time) string {
	return Floor(at) + strings.ToLower(rand.Text()[:16])
}

// Floor sorts before every id made at or after at, and after every earlier one.
func Floor(at time.Time) string {
	return fmt.Sprintf("%011s", strconv.FormatInt(max(at.UnixMicro(), 0), 36))
}

// Hash is a short digest of the parts, safe to use in a key.
func Hash(parts ...string) string {
	joined := make([]byte, 0, 256)
	for _, part := range parts {
		joined = append(append(strconv.AppendInt(joined, int64(len(part)), 10), ':'), part...)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:16])
}
