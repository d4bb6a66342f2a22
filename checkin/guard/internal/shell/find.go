package shell

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/checkin/guard/internal/finding"
)

// findRoots are the folders that find starts from.
func findRoots(args []arg) (roots []arg) {
	for _, a := range args {
		switch {
		case among(a.text, "-H -L -P -E -x --"):
		case strings.IndexAny(a.text, "-(!") == 0:
			return orHere(roots)
		default:
			roots = append(roots, a)
		}
	}
	return orHere(roots)
}

// foundPaths guesses what find lists: under each root, a file of each name that it looks for.
func foundPaths(c call) (paths []arg) {
	const most = 8
	var names []string
	for i := 1; i+1 <= len(c.args) && len(names) < most; i++ {
		negated := i > 1 && among(c.args[i-2].text, "! -not")
		if among(c.args[i-1].text, "-name -iname") && !negated && strings.Trim(c.args[i].text, "*") != "" {
			names = append(names, c.args[i].text)
		}
	}
	roots := findRoots(c.args)
	for _, root := range roots[:min(len(roots), most)] {
		for _, name := range append(names, blank) {
			paths = append(paths, arg{root.text + "/" + name, true})
		}
	}
	return paths
}

// onlyShows reports whether a command does no more than read the files that it is given.
func onlyShows(command []arg) bool {
	return len(command) > 0 && among(command[0].text, "cat grep egrep fgrep head tail wc ls stat md5sum sha256sum") &&
		!slices.ContainsFunc(command, func(a arg) bool { return a.text != "{}" && strings.Contains(a.text, "{}") })
}

// findsNoSecret reports whether find's arguments are plain tests, which no secret on the disk passes.
func (r *reader) findsNoSecret(args []arg) bool {
	var names []arg
	rest := args[max(0, slices.IndexFunc(args, func(a arg) bool { return strings.HasPrefix(a.text, "-") })):]
	for ; len(rest) > 0; rest = rest[1:] {
		switch test := rest[0].text; {
		case among(test, "-print -print0"):
		case among(test, "-name -type -maxdepth -mindepth -mtime -mmin -size") && len(rest) > 1:
			if rest = rest[1:]; test == "-name" {
				names = append(names, rest[0])
			}
		default:
			return false
		}
	}
	return !anyGuessed(args) && !slices.ContainsFunc(args, func(a arg) bool { return among(a.text, "! (") }) &&
		!slices.ContainsFunc(findRoots(args), func(root arg) bool {
			return r.files.JudgeSearch(r.dir(), root.text, files.Named(texts(names))).Level != finding.Harmless
		})
}

func (r *reader) find(c call) {
	r.use(files.List, findRoots(c.args)...)
	r.mentions(guessedOnly(c.args)...)
	for rest := c.args; len(rest) > 0; {
		action := rest[0].text
		switch rest = rest[1:]; {
		case among(action, "-name -iname -path -ipath -regex -printf") && len(rest) > 0:
			rest = rest[1:]
		case action == "-delete":
			r.recursiveDelete("find -delete")
		case among(action, "-fprint -fprint0 -fprintf -fls -files0-from") && len(rest) > 0:
			r.use(files.Write, rest[0])
		case among(action, "-exec -execdir -ok -okdir"):
			end := slices.IndexFunc(rest, func(a arg) bool { return a.text == ";" || a.text == "+" })
			if end < 0 {
				end = len(rest)
			}
			if tests := c.args[:len(c.args)-len(rest)-1]; action != "-exec" || !onlyShows(rest[:end]) || !r.findsNoSecret(tests) {
				r.runOnTree(rest[:end], foundPaths(c))
			} else {
				r.run(rest[:end])
			}
			rest = rest[end:]
		}
	}
}

func (r *reader) fd(c call) {
	r.mentions(guessedOnly(c.args)...)
	for i, a := range c.args {
		if o := parse([]arg{a}, "x X", true); o.has("x X --exec --exec-batch") {
			command := slices.DeleteFunc(o.values("x X --exec --exec-batch"), func(a arg) bool { return a.text == "" })
			r.runOnTree(append(command, c.args[i+1:]...), []arg{unknown()})
			return
		}
	}
}

func (r *reader) runOnTree(command, paths []arg) {
	r.subshell(func() {
		r.input = stream{tree: true}
		r.runOnEach(command, "{}", paths)
	})
}
