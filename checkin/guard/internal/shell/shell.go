// Package shell reads a shell command and reports what it would do, without running any of it.
//
// Where a value is only known at run time, the reader carries on with its best guess.
// A guess can get a command blocked, and never gets one allowed.
package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/checkin/guard/internal/finding"
)

const (
	maxBytes = 128 << 10
	maxDepth = 64
	// maxSteps bounds the work on one command. A step is a statement, a word or a folder's entry.
	maxSteps = 30_000
	maxDirs  = 16
)

// Setting is where a command would run. An empty Home is unknown.
type Setting struct {
	Dir, Home string
	Files     *files.Inspector
}

// Read reports what command would do.
func Read(command string, setting Setting) (found finding.Set) {
	r := &reader{files: setting.Files, home: setting.Home, written: map[string]bool{}, functions: map[string]*syntax.Stmt{}}
	r.scope = scope{dirs: []string{setting.Dir}, variables: map[string]string{}}
	defer func() {
		// The text is a stranger's, and the parser's faults must not become the host's.
		if recover() != nil {
			r.unclear("the guard failed to read the command")
		}
		found = r.found
	}()
	r.script(command)
	return r.found
}

type reader struct {
	scope
	files     *files.Inspector
	home      string
	found     finding.Set
	functions map[string]*syntax.Stmt
	// written holds the files that the command itself writes, so their contents are unknown.
	written      map[string]bool
	depth, steps int
	// doubt is above zero while following a possibility that is unlikely. Nothing is blocked for one.
	doubt   int
	dotGlob bool
	// looping names the variables of the for loops being read, whose values are no guess.
	looping string
	// substituted is the guess at what the last <(…) prints.
	substituted string
	// treeSubstituted says that a list of everything under a folder has become words of the command.
	treeSubstituted bool
}

// scope is what a subshell cannot change for its parent.
type scope struct {
	// dirs are the folders that the shell may be in, the likeliest first.
	dirs []string
	// leftBehind are those that it is still in if a cd failed or was skipped.
	leftBehind []string
	variables  map[string]string
	positional []string
	input      stream
}

// stream is the guess at what a command writes or reads.
type stream struct {
	text string
	// tree says that it lists everything under a folder.
	tree bool
	// vetted says that it lists only files that anyone may read.
	vetted bool
}

func (r *reader) note(f finding.Finding) {
	if r.doubt > 0 {
		f.Level = min(f.Level, finding.Unclear)
	}
	r.found.Add(f)
}

func (r *reader) changes(name string) {
	r.note(finding.New(finding.Changes, "%.40q is not known to be read-only", name))
}

func (r *reader) unclear(format string, args ...any) {
	r.note(finding.New(finding.Unclear, format, args...))
}

func (r *reader) forbid(format string, args ...any) {
	r.note(finding.New(finding.Forbidden, format, args...))
}

func (r *reader) recursiveDelete(how string) { r.forbid("%s deletes recursively", how) }

// spend reports whether there is room for so many more steps.
func (r *reader) spend(steps int) bool {
	if r.steps += steps; r.steps > maxSteps {
		r.unclear("the command is too large to read")
	}
	return r.steps <= maxSteps && r.found[finding.Forbidden] == ""
}

func (r *reader) deeper(read func()) {
	if r.depth >= maxDepth {
		r.unclear("the command is nested too deeply to read")
	} else if r.spend(1) {
		r.depth++
		read()
		r.depth--
	}
}

func (r *reader) script(text string) {
	if len(text) > maxBytes {
		r.unclear("the command is longer than %d KiB", maxBytes>>10)
		return
	}
	if strings.ContainsAny(text, "\x00\r") {
		r.unclear("the command holds a control character, which shells read differently")
	}
	if !r.spend(len(text) / 64) {
		return
	}
	// A here-document's body is only filled in once its line ends, so all is parsed before any is read.
	var parsed []*syntax.Stmt
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			r.unclear("the command is not valid shell: %.120s", err)
			break
		}
		parsed = append(parsed, stmt)
	}
	if r.looping != "" {
		r.unclear("a loop hands code to a shell, which may change the loop's variable")
	}
	r.statements(parsed...)
}

func (r *reader) subshell(read func()) {
	outer := r.scope
	r.variables, r.leftBehind = maps.Clone(r.variables), nil
	r.steps += len(r.variables) / 16
	read()
	r.scope = outer
}

func (r *reader) dir() string { return r.dirs[0] }

// inEachDir reads a simple command once for each folder that the shell may be in.
func (r *reader) inEachDir(read func()) {
	var after []string
	doubt := r.doubt
	for _, dir := range r.dirs {
		r.dirs = []string{dir}
		read()
		after = append(after, r.dirs...)
		r.doubt = doubt + 1
	}
	r.doubt = doubt
	r.setDirs(after)
}

// settle ends a chain of &&, after which a cd in it may or may not have happened.
func (r *reader) settle() {
	r.setDirs(slices.Concat(r.dirs, r.leftBehind))
	r.leftBehind = nil
}

func (r *reader) setDirs(dirs []string) {
	r.dirs = nil
	for _, dir := range dirs {
		if len(r.dirs) == maxDirs {
			r.unclear("the command changes folder too often to follow")
			return
		}
		if !slices.Contains(r.dirs, dir) {
			r.dirs = append(r.dirs, dir)
		}
	}
}

// use judges each argument as a path.
func (r *reader) use(use files.Use, args ...arg) {
	for _, a := range args {
		if !r.spend(1 + len(a.text)/64) {
			return
		}
		if a.guessed && use != files.List {
			r.unclear("a path is only known when the command runs")
		}
		r.note(r.files.Judge(use, r.dir(), a.text))
		if use == files.Write || use == files.Fill {
			r.written[files.Resolve(r.dir(), a.text)] = true
		}
	}
}
