package shell

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/internal/pattern"
)

const (
	systemFolders = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /usr/local/go/bin /opt/homebrew/bin"
	escalators    = "sudo sudoedit sudo-rs visudo doas su pkexec run0 runuser gosu su-exec gksu gksudo ksu"
	// gnuPrefixed are the names under which GNU's tools are installed beside a system's own.
	gnuPrefixed = "grm gfind gxargs genv gsed gtar gcp gmv gln gcat gtimeout gnice gnohup gchmod gdd"
	// quiet programs treat their arguments as text and change nothing.
	quiet = ": true false exit return break continue shift wait sleep pwd whoami id groups uname arch nproc uptime tty " +
		"basename dirname seq expr tr cal yes which whereis type whatis apropos help free locale"
)

// asksOnly matches the command lines with which other programs only report. "ps e" would show variables.
var asksOnly = pattern.Lazy(`^(?:hostname (?:-[fsI])?|ps (?:-ef|-e|-?[Aaux]+)?|go version|(?:npm|pnpm|yarn|pip3?|cargo|rustc|docker|java|gcc|make) --version)$`)

// run reads one simple command, and guesses its output.
func (r *reader) run(args []arg) (out stream) {
	if len(args) == 0 {
		return out
	}
	r.deeper(func() {
		program := args[0]
		if program.guessed {
			r.unclear("the program is only known when the command runs")
		}
		path := strings.ReplaceAll(program.text, blank, "")
		if path == "" {
			r.run(args[1:])
			return
		}
		c := call{programName(path), args[1:]}
		if strings.Contains(path, "/") && !among(filepath.Dir(path), systemFolders) || strings.Contains(path, "..") {
			r.use(files.Read, program)
			r.unclear("the guard cannot read the program %.80q", path)
			r.dispatch(call{programName(files.Resolve(r.dir(), path)), c.args})
		}
		r.dispatch(c)
		out = r.output(c)
	})
	return out
}

func programName(path string) string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe")
	if among(name, gnuPrefixed) {
		return name[1:]
	}
	return name
}

func (r *reader) dispatch(c call) {
	switch {
	case !r.spend(len(c.args) / 16):
	case among(c.name, escalators):
		r.forbid("%s runs commands as another user", c.name)
	case among(c.name, quiet), asksOnly().MatchString(c.name + " " + joined(c.args).text):
	case r.builtin(c), r.wrapper(c), r.interpreter(c), r.fileTool(c), r.textTool(c):
	default:
		r.stranger(c)
	}
}

func (r *reader) builtin(c call) bool {
	switch c.name {
	case "echo":
	case "printf":
		for _, name := range c.parseLeading("v").values("v") {
			r.set(name.text, unknown())
		}
		if len(c.args) > 1 && c.args[0].guessed {
			r.unclear("the format of printf is only known when the command runs")
		}
	case "test", "[":
		if c.parse("").has("v") {
			r.unclear("test -v can run commands")
		}
	case "cd", "pushd", "chdir":
		r.changeDir(c)
	case "read", "unset", "mapfile", "readarray", "getopts", "export", "declare", "typeset", "local", "readonly":
		r.bind(c)
	case "set":
		if operands := c.parseLeading("o").operands; len(operands) > 0 {
			r.positional = append([]string{blank}, texts(operands)...)
		} else if len(c.args) == 0 {
			r.changes(c.name) // It prints every variable.
		}
	case "shopt", "setopt", "popd", "hash", "enable", "bind", "complete", "compgen", "fc", "let":
		r.dotGlob = r.dotGlob || among("dotglob", joined(c.args).text)
		r.unclear("%s changes what the command means", c.name)
	case "alias":
		r.unclear("an alias changes what the command means")
		for _, a := range c.args {
			_, body, _ := strings.Cut(a.text, "=")
			r.subshell(func() { r.script(body) })
		}
	case "eval":
		r.changes(c.name)
		r.code(joined(c.args))
	case "trap":
		r.unclear("a trap runs later, in a state that is not known")
		r.subshell(func() { r.code(c.parseLeading("").first()) })
	case "source", ".":
		r.scriptFile(c.name, c.args)
	default:
		return false
	}
	return true
}

func (r *reader) changeDir(c call) {
	target := c.parse("").first()
	if target.text == "" && c.name == "cd" {
		target = arg{r.home, r.home == ""}
	}
	if target.text == "" || target.text == "-" || target.text[0] == '+' {
		target = unknown()
	}
	r.leftBehind = append(r.leftBehind, r.dir())
	r.enter(target)
}

// enter follows both meanings of "..": the shell's, by name, and the system's, by link.
func (r *reader) enter(target arg) {
	if target.guessed {
		r.unclear("a folder is only known when the command runs")
	}
	r.dirs = []string{filepath.Clean(files.Join(r.dir(), target.text)), files.Resolve(r.dir(), target.text)}
	r.setDirs(r.dirs)
}

// output guesses what a program prints, so that `echo … | sh` and `$(which rm)` can be read on.
func (r *reader) output(c call) stream {
	switch c.name {
	case "echo":
		words := slices.DeleteFunc(slices.Clone(c.args), func(a arg) bool { return among(a.text, "-n -e -ne -en") })
		text, _, _ := expand.Format(nil, joined(words).text, nil)
		return stream{text: text + "\n"}
	case "which", "command", "type", "ls", "realpath", "readlink":
		if named := c.parseLeading("").operands; len(named) > 0 {
			return stream{text: joined(named).text + "\n"}
		}
	case "printf":
		if len(c.args) > 0 && r.spend(1) {
			text, _, _ := expand.Format(nil, c.args[0].text, texts(c.args[1:]))
			r.steps += len(text) / 64
			return stream{text: text}
		}
	case "pwd":
		return stream{text: r.dir()}
	case "cat", "tee":
		return stream{text: r.input.text, tree: r.input.tree}
	case "base64":
		if decoded, err := base64.StdEncoding.DecodeString(r.input.text); err == nil && c.parse("").has("d D --decode") {
			return stream{text: string(decoded)}
		}
	case "find", "fd", "fdfind":
		return stream{text: joined(foundPaths(c)).text, tree: true, vetted: c.name == "find" && r.findsNoSecret(c.args)}
	}
	return stream{}
}
