package shell

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/checkin/guard/internal/finding"
	"github.com/checkins/checkins/internal/pattern"
)

var (
	// steersShell matches the variables that change what later words mean, or load code.
	steersShell = pattern.Lazy(`^(?:HOME|PWD|OLDPWD|IFS|PATH|CDPATH|GLOBIGNORE|ENV|SHELL|SHELLOPTS|ZDOTDIR|PS[0-4]|BASH\w*|` +
		`(?:LD|DYLD)_\w+|GIT_(?:CONFIG\w*|DIR|WORK_TREE|EXEC_PATH)|NODE_OPTIONS|PERL5OPT|RUBYOPT|PYTHONSTARTUP|TAR_OPTIONS)$`)
	holdsCommand = pattern.Lazy(`(?:PAGER|EDITOR|VISUAL|BROWSER|_COMMAND|ASKPASS|_RSH|_SSH|EXTERNAL_DIFF|LESSOPEN|LESSCLOSE)$`)
	onlyFormats  = pattern.Lazy(`^(?:LANG|LC_\w+|TZ|TERM|COLUMNS|NO_COLOR|[a-z_][a-z0-9_]*)$`)
	holdsSecret  = pattern.Lazy(`(?i)key|token|secret|passw|credential`)
	identifier   = pattern.Lazy(`^[A-Za-z_]\w*$`)
)

// environment gives the expander the reader's guesses.
type environment struct {
	r *reader
	// mayBeUnset lets ${name:-default} show its default.
	mayBeUnset bool
}

func (e environment) Each(func(string, expand.Variable) bool) {}

func (e environment) Get(name string) expand.Variable {
	text, known := e.r.variables[name]
	position, err := strconv.Atoi(name)
	switch {
	case known:
	case name == "PWD":
		text = e.r.dir()
	case name == "HOME":
		text = cmp.Or(e.r.home, blank)
	case name == "IFS":
		text = " \t\n"
	case (name == "@" || name == "*") && len(e.r.positional) > 0:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: e.r.positional[1:]}
	case err == nil && position >= 0 && position < len(e.r.positional):
		text = e.r.positional[position]
	case e.mayBeUnset || strings.HasPrefix(name, "HOME "): // The expander looks up another user's home itself.
		return expand.Variable{}
	default:
		text = blank
	}
	if !known && holdsSecret().MatchString(name) {
		e.r.note(finding.New(finding.Changes, "$%.40s may hold a secret", name))
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: text}
}

func (r *reader) set(name string, value arg) {
	switch {
	case !identifier().MatchString(name) || steersShell().MatchString(name):
		r.unclear("setting %.40q changes what the command means", name)
	case among(name, r.looping):
		r.unclear("%.40q changes inside its own loop", name)
	case holdsCommand().MatchString(name):
		r.subshell(func() { r.code(value) })
	}
	if !onlyFormats().MatchString(name) {
		r.note(finding.New(finding.Changes, "setting %.40q may change what a program does", name))
		r.doubt++
		r.use(files.Read, arg{text: value.text})
		r.doubt--
	}
	r.variables[name] = value.text
}

func (r *reader) assign(a *syntax.Assign) {
	value := r.value(a.Value)
	if a.Array != nil || a.Index != nil {
		r.inspect(a)
		r.unclear("the guard does not follow arrays")
	}
	switch {
	case a.Name == nil:
		name, text, _ := strings.Cut(value.text, "=")
		r.set(name, value.with(text))
	case a.Append:
		r.set(a.Name.Value, value.with(r.variables[a.Name.Value]+value.text))
	case !a.Naked:
		r.set(a.Name.Value, value)
	}
}

// declare reads export, local and their kin. A flag counts as a malformed name, since -n and -i evaluate values.
func (r *reader) declare(c *syntax.DeclClause) {
	r.changes(c.Variant.Value)
	for _, a := range c.Args {
		r.assign(a)
	}
}

// bind reads the builtins that set or unset the variables that they name.
func (r *reader) bind(c call) {
	r.changes(c.name)
	for _, a := range c.parse("d n N p t u").operands {
		name, text, assigned := strings.Cut(a.text, "=")
		if !assigned {
			text = cmp.Or(strings.TrimSpace(r.input.text), blank)
		}
		r.set(name, arg{text, true})
	}
}
