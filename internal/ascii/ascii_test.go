package ascii_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/internal/ascii"
)

func TestAppendLowerFoldsOnlyASCIILetters(t *testing.T) {
	assert.Equal(t, "@az[É", string(ascii.AppendLower(nil, "@AZ[É")))
}

func TestPlainAgreesWithAByteLoop(t *testing.T) {
	const alphabet = "aaa---   !~~`\x00\x1f\x7f\x80\xff"
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text, choices := "", 1+random.IntN(len(alphabet))
		for range random.IntN(30) {
			text += string([]byte{alphabet[random.IntN(choices)]})
		}
		want := 0
		for ; want < len(text) && text[want] >= ' ' && text[want] <= '~'; want++ {
			if seen := text[:want+1]; strings.HasSuffix(seen, "  ") || strings.HasSuffix(seen, strings.Repeat(seen[want:], 4)) {
				break
			}
		}
		require.Equal(t, want, ascii.Plain(text), "%q", text)
	}
}
