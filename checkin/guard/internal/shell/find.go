package shell

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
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
			r.runOnTree(rest[:end], foundPaths(c))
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
