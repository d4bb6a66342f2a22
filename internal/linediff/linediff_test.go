package linediff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/linediff"
)

func TestDescribe(t *testing.T) {
	const note = "# Todo\ncall Ana\npay rent\n\n# Done\nbook train\n"
	for name, c := range map[string]struct{ after, want string }{
		"layout only":     {"# Todo\r\n  pay rent \r\ncall Ana\r\n# Done\rbook train", ""},
		"line edited":     {"# Todo\ncall Ben\npay rent\n# Done\nbook train", "Added under “Todo”:\ncall Ben\n\nRemoved under “Todo”:\ncall Ana"},
		"line repeated":   {note + "book train", "Added under “Done”:\nbook train"},
		"line moved":      {"# Todo\ncall Ana\n# Done\nbook train\npay rent", "Moved, now under “Done”:\npay rent"},
		"heading renamed": {"# Next\ncall Ana\npay rent\n# Done\nbook train", "Added:\n# Next\n\nRemoved:\n# Todo"},
		"heading removed": {"# Todo\ncall Ana\npay rent\nbook train", "Removed:\n# Done"},
		"quote added":     {note + "> [!note] gate B2", "Added under “Done”:\n[!note] gate B2"},
		"tag added":       {note + "#travel", "Added under “Done”:\n#travel"},
	} {
		assert.Equal(t, c.want, linediff.Describe(note, c.after), name)
	}
}
