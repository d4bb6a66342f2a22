package shell

import (
	"os"
	"slices"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
)

const (
	posixShells = "sh bash dash ash rbash"
	// otherShells have syntax that the parser would misread as plain words.
	otherShells = "zsh ksh mksh fish csh tcsh yash nu elvish xonsh"
	// scripting languages run a file, or with some flags the code that follows.
	scripting = "python pypy perl ruby node nodejs php lua luajit deno bun tsx ts-node rscript r julia tclsh groovy guile racket elixir"
	// consoles take commands of their own, among them one that calls the shell.
	consoles = "pwsh powershell cmd osascript expect gdb lldb irb ipython ed ex vi vim nvim emacs sqlite dc"
)

func language(name string) string { return strings.TrimRight(name, "0123456789.") }

func (r *reader) interpreter(c call) bool {
	switch name := language(c.name); {
	case among(name, posixShells+" "+otherShells):
		r.subshell(func() { r.shell(c) })
	case among(name, scripting):
		r.scripted(c)
	case among(name, consoles):
		r.mentions(c.args...)
		r.unclear("%s runs commands that the guard cannot read", c.name)
	default:
		return false
	}
	return true
}

// code reads a line of shell that was given as an argument.
func (r *reader) code(line arg) {
	if line.guessed {
		r.unclear("the commands to run are only known at run time")
	}
	r.script(line.text)
}

func (r *reader) shell(c call) {
	args := slices.Clone(c.args)
	for i := 0; i < len(args) && strings.IndexAny(args[i].text, "+-") == 0; i++ {
		args[i].text = "-" + args[i].text[1:] // +x is a flag too.
	}
	o := parse(args, "o O --rcfile --init-file", true)
	r.dotGlob = r.dotGlob || o.has("O")
	if among(language(c.name), otherShells) || o.has("O i --rcfile --init-file") || anyGuessed(o.otherValues("")) {
		r.unclear("the guard cannot be sure how %s reads the command", c.name)
	}
	switch {
	case o.has("c"):
		r.positional = texts(o.from(1))
		r.code(o.first())
	case len(args) == 1 && o.has("--version --help"):
	case len(o.operands) == 0 || o.has("s"):
		r.shellInput(c.name)
	default:
		r.scriptFile(c.name, o.operands)
	}
}

func (r *reader) shellInput(name string) {
	r.unclear("%s would run whatever it is fed", name)
	text := r.input.text
	r.input = stream{}
	r.script(text)
}

func (r *reader) scriptFile(name string, args []arg) {
	r.unclear("%s would run a file that the guard does not read", name)
	r.mentions(args...)
	if len(args) > 0 && among(args[0].text, "- /dev/stdin /dev/fd/0") {
		r.input.text, r.substituted = r.substituted+r.input.text, ""
		r.shellInput(name)
	}
}

// scripted lets a language run a file that exists, like any other program. Code from anywhere else is unclear.
func (r *reader) scripted(c call) {
	o := c.parseLeading("m")
	if len(c.args) == 1 && (among(c.args[0].text, "--version --help -V") || c.args[0].text == "-v" && !strings.HasPrefix(c.name, "py")) {
		return
	}
	r.changes(c.name)
	inline := o.has("c e E p r M x --eval --print --import --require --loader --command") || among(o.first().text, "eval exec repl")
	module := strings.HasPrefix(c.name, "py") && len(c.args) > 1 && c.args[0].text == "-m"
	switch {
	case module && !among(c.args[1].text, "timeit code pdb runpy asyncio"):
		r.mentions(c.args...)
	case module || inline || c.parse("").has("c e --eval") && len(o.flags) > 0:
		r.unclear("%s is given code that the guard cannot read", c.name)
		r.mentions(o.from(1)...)
		r.inline(c.name, joined(c.args).text)
	default:
		r.mentions(c.args...)
		if r.isFed(o) {
			r.unclear("%s would run whatever it is fed", c.name)
			r.inline(c.name, r.input.text)
		}
	}
}

// isFed reports whether an interpreter's code comes from its input, or from a file that the command writes.
func (r *reader) isFed(o options) bool {
	script := o.first().text
	resolved := files.Resolve(r.dir(), script)
	_, missing := os.Stat(resolved)
	// After a flag, a name that is no file may be that flag's value.
	return script == "" || script == "-" || strings.HasPrefix(script, "/dev/") || strings.HasPrefix(script, "/proc/") ||
		r.written[resolved] || len(o.flags) > 0 && missing != nil
}
