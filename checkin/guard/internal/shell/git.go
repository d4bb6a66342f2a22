package shell

import (
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/internal/pattern"
)

const (
	// gitNames are the subcommands that show no file's contents.
	gitNames = "status ls-files ls-tree check-ignore rev-parse rev-list describe merge-base shortlog show-ref version"
	gitReads = "diff log show blame grep cat-file diff-tree"
	// gitText are the flags whose value is a message or a pattern.
	gitText = "m S G e --message --grep --author --format --pretty --exclude"
	// gitPrograms are the flags whose value is a command.
	gitPrograms = "--exec --extcmd --upload-pack --receive-pack --open-files-in-pager --tree-filter --index-filter"
)

func (r *reader) git(c call) {
	global := c.parseLeading("C c --git-dir --work-tree --namespace --config-env")
	r.mentions(guessedOnly(c.args[:len(c.args)-len(global.from(1))])...)
	for _, dir := range global.values("C --work-tree") {
		r.enter(dir)
	}
	r.mentions(global.values("--git-dir")...)
	for _, setting := range global.values("c --config-env --exec-path") {
		key, value, _ := strings.Cut(setting.text, "=")
		r.gitSetting(key, value)
	}
	if len(global.operands) > 0 {
		r.gitSubcommand(call{global.first().text, global.from(1)})
	}
}

var gitPlainSetting = pattern.Lazy(`(?i)^(?:user|color|init|advice|pull|push)\.|^core\.(?:autocrlf|quotepath)$`)

// gitSetting is wary of all but a few settings, since many name a command to run.
func (r *reader) gitSetting(key, value string) {
	if gitPlainSetting().MatchString(key) {
		return
	}
	r.unclear("the git setting %.40q may run a command", key)
	if command, isShell := strings.CutPrefix(value, "!"); isShell || !strings.HasPrefix(key, "alias.") {
		r.subshell(func() { r.script(command) })
	} else {
		r.subshell(func() { r.script("git " + value) })
	}
}

func (r *reader) gitSubcommand(c call) {
	valued := gitPrograms + " --output"
	switch {
	case among(c.name, "commit tag stash merge notes"):
		valued += " m --message F"
	case among(c.name, "rebase difftool"):
		valued += " x"
	case among(c.name, "log grep clean"):
		valued += " S G e f --grep --author --exclude"
	}
	o := c.parse(valued)
	for _, line := range o.values(gitPrograms + " x") {
		r.subshell(func() { r.code(line) })
	}
	r.gitDangers(c, o)
	r.use(files.Write, o.values("--output")...)
	paths := o.operands
	if c.name == "grep" && !o.has("e f") {
		paths = o.from(1)
	}
	untracks := c.name == "rm" && o.has("--cached")
	if !among(c.name, gitNames) && !untracks {
		r.mentions(append(o.otherValues(gitText), paths...)...)
	}
	if c.name != "commit" { // Its message is often a substitution.
		r.mentions(guessedOnly(c.args)...)
	}
	if !gitOnlyReads(c.name, o) {
		r.changes("git " + c.name)
		r.use(files.Write, orHere(nil)...)
	}
}

func (r *reader) gitDangers(c call, o options) {
	dryRun := o.has("n --dry-run") && !o.has("--no-dry-run")
	switch {
	case c.name == "clean" && !dryRun, c.name == "rm" && o.has("r") && !o.has("--cached") && !dryRun:
		r.recursiveDelete("git " + c.name)
	case strings.HasPrefix(c.name, "credential"):
		r.forbid("git credential opens a credential store")
	case c.name == "config" && len(o.operands) > 1:
		operands := o.operands[len(o.operands)-2:]
		r.gitSetting(operands[0].text, operands[1].text)
	case among(o.first().text, "foreach run") && among(c.name, "submodule bisect"):
		r.unclear("git %s runs commands in a way that the guard cannot follow", c.name)
		r.script(joined(c.args[1:]).text)
	case among(c.name+"/"+o.first().text, "worktree/remove submodule/deinit"), c.name == "grep" && o.has("O"), c.name == "filter-branch":
		r.unclear("git %s removes files or runs commands", c.name)
	case c.name == "mv":
		r.use(files.Displace, o.operands[:max(len(o.operands)-1, 0)]...)
	case c.name == "stash" && o.has("u a --include-untracked --all"), among(c.name, "apply am"):
		r.unpackInto(nil)
	case among(c.name, "grep diff") && o.has("--no-index --untracked"):
		r.use(files.Search, append(orHere(nil), o.operands...)...)
	}
}

func gitOnlyReads(subcommand string, o options) bool {
	switch subcommand {
	case "branch", "tag":
		return (len(o.operands) == 0 || o.has("l --list") && !o.has("d D m M c C --delete --move --copy")) &&
			!o.has("u --set-upstream-to --unset-upstream --edit-description")
	case "remote", "reflog":
		return len(o.operands) == 0 && !o.has("--output") || o.first().text == "get-url"
	case "config":
		return len(o.operands) == 1 && strings.HasPrefix(o.first().text, "user.") && (len(o.flags) == 0 || len(o.flags) == 1 && o.has("--get"))
	case "stash", "worktree":
		return o.first().text == "list" && !o.has("--output")
	}
	return among(subcommand, gitNames+" "+gitReads) && !o.has("--output --ext-diff "+gitPrograms)
}
