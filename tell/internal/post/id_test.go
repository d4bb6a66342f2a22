package post_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/tell/internal/post"
)

func TestHeaderID(t *testing.T) {
	assert.Equal(t, "abc123", post.HeaderID("abc123"))
	assert.NotEqual(t, post.HeaderID(""), post.HeaderID(""))
	for _, id := range []string{"a.b", "a\r\nBcc: b", strings.Repeat("a", 65)} {
		assert.Regexp(t, `^[0-9a-f]{32}$`, post.HeaderID(id))
	}
}
