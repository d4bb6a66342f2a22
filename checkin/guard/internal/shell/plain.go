package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/checkins/checkins/internal/pattern"
)

var (
	// plainCommand matches the commands that print only a number or a date.
	plainCommand = pattern.Lazy(`^(?:nproc|id -[ug]|date(?: -u)? \+((?:%[YymdjHMSFTs]|[\w:-])+))$`)
	directive    = pattern.Lazy(`%.`)
)

// plainOutput returns a stand-in for a substitution such as $(date +%F), whose real output means the same to the guard.
func (r *reader) plainOutput(n *syntax.CmdSubst) (string, bool) {
	if len(n.Stmts) != 1 || len(n.Stmts[0].Redirs) > 0 || len(r.functions) > 0 {
		return "", false
	}
	c, ok := n.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(c.Assigns) > 0 {
		return "", false
	}
	words := make([]arg, len(c.Args))
	for i, word := range c.Args {
		words[i].text = word.Lit()
	}
	match := plainCommand().FindStringSubmatch(joined(words).text)
	if match == nil || match[1] == "" {
		return "1", match != nil
	}
	return directive().ReplaceAllString(match[1], "1"), true
}
