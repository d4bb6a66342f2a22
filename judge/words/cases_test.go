package words_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/judge"
)

// cases holds orders, each followed by mails as "sender | subject | text": "+" must be told and "-" must not.
//
//go:embed testdata/cases.txt
var cases string

func TestEverydayOrders(t *testing.T) {
	var order string
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		line = strings.TrimSpace(line)
		if line[0] != '+' && line[0] != '-' {
			order = line
			continue
		}
		pick, told := ask(t, mail(line[1:]), judge.Order{Text: order})
		assert.Equal(t, line[0] == '+', told, "%s\n%s\n%s", order, line, pick.Note)
		if line[0] == '+' {
			assert.Positive(t, lexis.NewMatcher([]string{order}).Strength(mail(line[1:])), "%s\n%s", order, line)
		}
	}
}
