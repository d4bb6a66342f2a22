package shell

import (
	"strings"

	"github.com/checkins/checkins/internal/pattern"
)

var (
	stringLiteral = pattern.Lazy(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'`)
	removesTree   = pattern.Lazy(`\b(?:rmtree|remove_tree|rm_rf?|remove_dir|rimraf(?:Sync|\.sync)?)\s*[("']|` +
		`\b(?:rm|rmdir|remove)(?:Sync)?\([^;\n]*recursive\W+true`)
	// These match the code just before a string.
	opensFile   = pattern.Lazy(`(?:open|Path|(?:read|write|append|copy)File(?:Sync)?|File\.\w+|file_(?:get|put)_contents|unlink(?:Sync)?|remove|connect)\s*\(\s*$`)
	runsCommand = pattern.Lazy(`(?:system|popen|exec(?:Sync)?|spawn(?:Sync)?|subprocess\.\w+|passthru)\s*\(?\s*(\[)?\s*$`)
)

// inline looks in another language's code for what is plainly forbidden. The rest stays unread.
func (r *reader) inline(language, code string) {
	if !r.spend(len(code) / 64) {
		return
	}
	if removesTree().MatchString(stringLiteral().ReplaceAllString(code, `""`)) {
		r.recursiveDelete("the code for " + language)
	}
	end := 0
	for _, at := range stringLiteral().FindAllStringIndex(code, -1) {
		before, text := code[end:at[0]], code[at[0]+1:at[1]-1]
		end = at[1]
		if opensFile().MatchString(before) {
			r.mentions(arg{text: text})
		} else if call := runsCommand().FindStringSubmatch(before); call != nil {
			if call[1] != "" {
				list, _, _ := strings.Cut(code[at[0]:], "]")
				text = strings.ReplaceAll(list, ",", " ")
			}
			r.subshell(func() { r.script(text) })
		}
	}
}
