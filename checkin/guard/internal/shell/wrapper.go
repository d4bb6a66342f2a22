package shell

import (
	"cmp"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
)

// wrapping describes a program that runs the command in its arguments.
type wrapping struct {
	valued string
	// own is the number of operands before the command.
	own int
	// code names the flags whose value is a line of shell.
	code string
	// transparent wrappers do nothing but run the command.
	transparent bool
}

func wrappingOf(name string) (w wrapping, ok bool) {
	switch name {
	case "builtin", "busybox", "toybox", "noglob", "nocorrect":
		return wrapping{transparent: true}, true
	case "exec":
		return wrapping{valued: "a"}, true
	case "nice":
		return wrapping{valued: "n --adjustment", transparent: true}, true
	case "timeout":
		return wrapping{valued: "k s --kill-after --signal", own: 1, transparent: true}, true
	case "stdbuf":
		return wrapping{valued: "i o e --input --output --error", transparent: true}, true
	case "nohup", "setsid", "unbuffer", "chronic", "fakeroot", "eatmydata", "torsocks", "proxychains", "valgrind", "setpriv":
		return wrapping{}, true
	case "time":
		return wrapping{valued: "f o --format --output"}, true
	case "ionice":
		return wrapping{valued: "c n p --class --classdata"}, true
	case "caffeinate":
		return wrapping{valued: "t w"}, true
	case "strace", "ltrace":
		return wrapping{valued: "e o p s u E P"}, true
	case "taskset", "chrt":
		return wrapping{own: 1}, true
	case "flock":
		return wrapping{valued: "w E --timeout --wait --conflict-exit-code", own: 1, code: "c --command"}, true
	case "script", "sg":
		return wrapping{own: 1, code: "c --command"}, true
	}
	return w, false
}

func (r *reader) wrapper(c call) bool {
	if w, ok := wrappingOf(c.name); ok {
		r.wrapped(c, w)
		return true
	}
	switch c.name {
	case "command":
		if o := c.parseLeading(""); !o.has("v V") {
			r.run(o.operands)
		}
	case "env":
		r.subshell(func() { r.env(c) })
	case "xargs":
		r.xargs(c)
	case "watch":
		r.changes(c.name)
		o := c.parseLeading("n --interval")
		r.subshell(func() { r.run(o.operands) })
		r.subshell(func() { r.code(joined(o.operands)) })
	case "ssh", "mosh":
		r.stranger(c)
		r.unclear("%s runs commands on another machine", c.name)
		remote := c.parseLeading("b c D e E F i I J l L m o O p Q R S w W").from(1)
		r.subshell(func() { r.script(cmp.Or(joined(remote).text, r.input.text)) })
	case "parallel", "chroot", "nsenter", "unshare", "systemd-run", "at", "batch", "crontab", "tmux", "screen", "entr":
		r.stranger(c)
		r.unclear("%s runs commands in a way that the guard cannot follow", c.name)
		for _, a := range append(c.parse("").operands, arg{text: r.input.text}) {
			r.subshell(func() { r.script(a.text) })
		}
	default:
		return false
	}
	return true
}

func (r *reader) wrapped(c call, w wrapping) {
	if !w.transparent {
		r.changes(c.name)
	}
	o := c.parseLeading(w.valued + " " + w.code)
	command := o.from(w.own)
	r.mentions(c.args[:len(c.args)-len(command)]...)
	lines := o.values(w.code)
	if w.code != "" && len(command) > 0 && strings.HasPrefix(command[0].text, "-") {
		lines, command = append(lines, parse(command, w.code, true).values(w.code)...), nil
	}
	for _, line := range lines {
		r.subshell(func() { r.code(line) })
	}
	if w.code != "" && len(lines)+len(command) == 0 {
		r.shellInput(c.name)
	}
	if c.name == "exec" && o.has("a") {
		r.unclear("exec -a runs a program under another name")
	}
	r.run(command)
}

func (r *reader) env(c call) {
	o := c.parseLeading("u C S P a --unset --chdir --split-string --argv0")
	r.mentions(o.otherValues("C --chdir S --split-string")...)
	for _, dir := range o.values("C --chdir") {
		r.enter(dir)
	}
	if split := o.values("S --split-string"); len(split) > 0 {
		r.unclear("env -S splits a command by rules of its own")
		r.script("env " + joined(append(split, o.operands...)).text)
		return
	}
	command := o.operands
	for ; len(command) > 0 && (command[0].text == "-" || strings.Contains(command[0].text, "=")); command = command[1:] {
		if name, value, ok := strings.Cut(command[0].text, "="); ok {
			r.set(name, command[0].with(value))
		}
	}
	if len(command) == 0 {
		r.changes(c.name) // It prints every variable.
	}
	r.mentions(guessedOnly(o.operands[:len(o.operands)-len(command)])...)
	r.inEachDir(func() { r.run(command) })
}

// guessedOnly picks the words that could split into a command.
func guessedOnly(args []arg) []arg {
	if anyGuessed(args) {
		return []arg{unknown()}
	}
	return nil
}

func (r *reader) xargs(c call) {
	o := c.parseLeading("a d E I J L n P s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var")
	r.use(files.Read, o.values("a --arg-file")...)
	r.mentions(guessedOnly(o.otherValues(""))...)
	if len(o.operands) == 0 {
		return
	}
	if r.input.vetted && onlyShows(o.operands) && len(o.otherValues("n P --max-args --max-procs")) == 0 {
		r.run(o.operands)
		return
	}
	placeholder := "{}"
	for _, given := range o.values("I J --replace") {
		placeholder = cmp.Or(given.text, placeholder)
	}
	r.runOnEach(o.operands, placeholder, append(r.inputWords(), unknown()))
}

func (r *reader) inputWords() (words []arg) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(r.input.text, "\x00", " ")) {
		words = append(words, arg{word, true})
	}
	return words
}

// runOnEach reads a command that is given items at run time, in place of a placeholder or else at its end.
func (r *reader) runOnEach(command []arg, placeholder string, items []arg) {
	if !strings.Contains(joined(command).text, placeholder) {
		r.subshell(func() { r.run(append(command[:len(command):len(command)], items...)) })
		return
	}
	for _, item := range items {
		filled := make([]arg, len(command))
		for i, a := range command {
			count := strings.Count(a.text, placeholder)
			if !r.spend(1 + count*len(item.text)/64) {
				return
			}
			filled[i] = arg{strings.ReplaceAll(a.text, placeholder, item.text), a.guessed || count > 0}
		}
		r.subshell(func() { r.run(filled) })
	}
}
