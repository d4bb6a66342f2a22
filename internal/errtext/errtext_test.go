package errtext_test

import (
	"errors"
	"io"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/errtext"
)

func TestErrorfKeepsTheKindOutOfTheText(t *testing.T) {
	kind := errors.New("invalid input")
	err := errtext.Errorf(kind, "the backup is cut off: %w", io.EOF)
	assert.ErrorIs(t, err, kind)
	assert.ErrorIs(t, err, io.EOF)
	assert.EqualError(t, err, "the backup is cut off: EOF")
}

func TestPlainlyIsOneLineWithNoAddress(t *testing.T) {
	text := errtext.Plainly(&url.Error{Op: "Get", URL: "https://example.com/secret", Err: errors.New("no\nanswer")})
	assert.Contains(t, text, "no answer")
	assert.NotContains(t, text, "secret")
}
