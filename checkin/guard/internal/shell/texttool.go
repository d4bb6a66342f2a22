package shell

import (
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/internal/pattern"
)

// reading describes a program that only reads, unless it is given certain flags.
type reading struct {
	// use is what it does with its operands.
	use files.Use
	// text, paths and programs name the flags that take a value, by what that value is.
	text, paths, programs string
	// changing names the flags that make it change something.
	changing string
	// pattern says that the first operand is a pattern or script, unless -e or -f gave one.
	pattern bool
	// writesAfter, if set, is the number of operands after which one names an output file.
	writesAfter int
}

func readingOf(name string) (reading, bool) {
	switch name {
	case "ls", "stat", "df", "realpath", "readlink":
		return reading{use: files.List}, true
	case "du":
		return reading{use: files.List, paths: "X --files0-from --exclude-from"}, true
	case "tree":
		return reading{use: files.List, text: "I P L", paths: "o", changing: "o R"}, true
	case "cat", "tac", "nl", "rev", "head", "tail", "wc", "cmp", "comm", "paste", "join", "fold", "fmt", "column", "expand",
		"od", "hexdump", "strings", "cksum", "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "zcat":
		return reading{use: files.Read}, true
	case "diff":
		return reading{use: files.Search, text: "x I --exclude", paths: "X"}, true
	case "cut":
		return reading{use: files.Read, text: "d f c b"}, true
	case "file":
		return reading{use: files.Read, paths: "f m", changing: "C --compile"}, true
	case "base64", "base32":
		return reading{use: files.Read, paths: "o", changing: "o --output"}, true
	case "less", "more":
		return reading{use: files.Read, paths: "o O k", changing: "o O k --log-file --LOG-FILE"}, true
	case "sort":
		return reading{use: files.Read, text: "k t S", paths: "o T --output", programs: "--compress-program", changing: "o --output"}, true
	case "uniq", "xxd":
		return reading{use: files.Read, text: "f s w l", writesAfter: 1}, true
	case "date":
		return reading{use: files.List, text: "d I --date", paths: "f --file", changing: "s --set"}, true
	case "grep", "egrep", "fgrep", "zgrep":
		return reading{use: files.Read, pattern: true, paths: "f --file --exclude-from",
			text: "e A B C m d D --regexp --exclude --exclude-dir --include --directories --max-count --context"}, true
	case "rg", "ag", "ack":
		return reading{use: files.Search, pattern: true, paths: "f --file", programs: "--pre --pager --hostname-bin",
			text: "e A B C m g t T r --regexp --glob --iglob --type --replace --max-count --context"}, true
	case "jq":
		return reading{use: files.Read, pattern: true, paths: "f --from-file"}, true
	case "sed":
		return reading{use: files.Read, pattern: true, text: "e l --expression", paths: "f --file", changing: "i I --in-place"}, true
	case "awk", "gawk", "mawk", "nawk":
		return reading{use: files.Read, pattern: true, text: "F v e --source --assign --field-separator", paths: "f i l E --file --include --load --exec",
			changing: "o p d --pretty-print --profile --dump-variables"}, true
	}
	return reading{}, false
}

func (r *reader) textTool(c call) bool {
	how, ok := readingOf(c.name)
	if !ok {
		return false
	}
	o := c.parse(how.text + " " + how.paths + " " + how.programs)
	scripts, paths := o.values("e --expression --source"), o.operands
	given := o.has("f --file --from-file") || len(scripts) > 0 && c.name != "jq"
	if how.pattern && !given && len(paths) > 0 {
		scripts, paths = paths[:1], paths[1:]
	}
	if strings.HasSuffix(c.name, "grep") && o.has("r R d --recursive --dereference-recursive --directories") {
		how.use = files.Search
	}
	if how.use == files.Search && how.pattern {
		paths = orHere(paths)
		r.use(files.Read, o.values("--include g --glob --iglob")...)
	}
	if how.use != files.List || how.changing != "" {
		r.mentions(guessedOnly(c.args)...)
	}
	if how.use == files.Search {
		opens := searched(c.name, o)
		for _, path := range paths {
			if r.spend(1 + len(path.text)/64) {
				r.note(r.files.JudgeSearch(r.dir(), path.text, opens))
			}
		}
	} else {
		r.use(how.use, paths...)
	}
	r.use(files.Read, o.otherValues(how.text+" "+how.programs+" --ignore --hide --exclude")...)
	for _, line := range o.values(how.programs) {
		r.unclear("%s would run another program", c.name)
		r.subshell(func() { r.code(line) })
	}
	if o.has(how.changing) || how.writesAfter > 0 && len(paths) > how.writesAfter {
		r.changes(c.name)
		r.use(files.Write, paths...)
	}
	if among(c.name, "less more") && strings.Contains(" "+joined(paths).text, " +") {
		r.unclear("%s is given a command of its own", c.name)
	}
	if o.has("--files0-from") {
		r.unclear("%s is given paths that the guard cannot follow", c.name)
	}
	r.smallScript(c.name, o, scripts)
	return true
}

// searched says which files under a folder a search opens.
func searched(name string, o options) files.Filter {
	switch {
	case name == "rg" && !o.has(". u g t --hidden --unrestricted --glob --iglob --type --ignore-file"):
		return func(path string) bool { return !strings.Contains(path[1:], "/.") }
	case strings.HasSuffix(name, "grep") && !o.has("--exclude --exclude-from R --dereference-recursive"):
		return files.Named(texts(o.values("--include")))
	}
	return files.Named(nil)
}

var (
	// plainSed matches the scripts that only print and edit: none of e, r, R, w and W.
	plainSed = pattern.Lazy(func() string {
		part := func(d string) string { return `(?:\\.|\[[^]\n` + d + `]*\]|[^\\[\n` + d + `])*` + d }
		address := `(?:[\d$~+]+|/` + part("/") + `I?)`
		command := `[pdqnNDPGgHhxl={}]|[aic][\\ ][^\n]*(?:\n|$)`
		for _, d := range []string{"/", `\|`, "#", ",", ":", "@"} {
			command += `|[sy]` + d + part(d) + `(?:\\.|[^\\\n` + d + `])*` + d + `[gpiImM\d]*`
		}
		return `^(?:[\s;]*(?:` + address + `(?:,` + address + `)?)?[ !]*(?:` + command + `))*[\s;]*$`
	}())
	reachingAwk = pattern.Lazy(`(?s)system|getline|ARGV|ENVIRON|@|\\\n|print.*[>|]`)
	awkSystem   = pattern.Lazy(`system\s*\(\s*"([^"]*)"`)
)

// smallScript checks that a script for sed or awk neither runs commands nor opens files.
func (r *reader) smallScript(name string, o options, scripts []arg) {
	isSed := name == "sed"
	if !isSed && !strings.HasSuffix(name, "awk") {
		return
	}
	if o.has("f --file") || !isSed && o.has("i l E --include --load --exec") {
		r.unclear("%s would run a file that the guard does not read", name)
	}
	for _, script := range scripts {
		if isSed && plainSed().MatchString(script.text) || !isSed && !reachingAwk().MatchString(script.text) {
			continue
		}
		r.unclear("the script for %s may run commands or open files", name)
		for word := range strings.FieldsFuncSeq(script.text, func(c rune) bool { return strings.ContainsRune("\" \n", c) }) {
			r.use(files.Read, arg{text: word})
		}
		for _, match := range awkSystem().FindAllStringSubmatch(script.text, 8) {
			r.subshell(func() { r.script(match[1]) })
		}
	}
}
