package sources

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is the value of [Thing.Digest] for a document's content.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}
