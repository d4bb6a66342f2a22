package shell

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/checkins/checkins/checkin/guard/internal/files"
)

// blank stands for text that is only known at run time.
const blank = "\uE000"

// arg is one argument after expansion.
type arg struct {
	text    string
	guessed bool
}

func unknown() arg { return arg{blank, true} }

func (a arg) with(text string) arg { return arg{text, a.guessed} }

func texts(args []arg) []string {
	all := make([]string, len(args))
	for i, a := range args {
		all[i] = a.text
	}
	return all
}

func anyGuessed(args []arg) bool {
	return slices.ContainsFunc(args, func(a arg) bool { return a.guessed })
}

func joined(args []arg) arg { return arg{strings.Join(texts(args), " "), anyGuessed(args)} }

// fields expands words as the shell does for a command's arguments, globs included.
func (r *reader) fields(words ...*syntax.Word) (args []arg) {
	for _, word := range words {
		config, guessed := r.prepare(word)
		before := len(args)
		for text, err := range expand.FieldsSeq(config, word) {
			if err != nil || !r.spend(1+len(text)/256) {
				r.unclear("a word of the command cannot be expanded")
				return append(args, unknown())
			}
			args = append(args, arg{text, guessed || strings.Contains(text, blank)})
		}
		if guessed && len(args) == before {
			args = append(args, unknown())
		}
		args = append(args, secretsAimedAt(*config, word)...)
	}
	return args
}

// secretsAimedAt gives a glob such as .e* the secret file that it would match, whether or not that exists now.
func secretsAimedAt(config expand.Config, word *syntax.Word) (args []arg) {
	isGlob := func(part syntax.WordPart) bool {
		literal, ok := part.(*syntax.Lit)
		return ok && strings.ContainsAny(literal.Value, "*?[")
	}
	if !slices.ContainsFunc(word.Parts, isGlob) {
		return nil
	}
	config.ReadDir2 = nil
	globs, _ := expand.Fields(&config, word) // It has expanded once already.
	for _, glob := range globs {
		folder, name := path.Split(glob)
		if secret := files.SecretMatching(name); secret != "" {
			args = append(args, arg{text: folder + secret})
		}
	}
	return args
}

// value expands a word that stays one string.
func (r *reader) value(word *syntax.Word) arg { return r.expandWith(expand.AssignValue, word) }

func (r *reader) document(redirect *syntax.Redirect) string {
	if redirect.Hdoc != nil && redirect.Word.Lit() == "" {
		return redirect.Hdoc.Lit() // A quoted delimiter turns expansion off.
	}
	return r.expandWith(expand.Document, redirect.Hdoc).text
}

func (r *reader) expandWith(how func(*expand.Config, *syntax.Word) (string, error), word *syntax.Word) arg {
	if word == nil {
		return arg{}
	}
	config, guessed := r.prepare(word)
	text, err := how(config, word)
	if err != nil || !r.spend(len(text)/64) {
		return unknown()
	}
	return arg{text, guessed}
}

// prepare reads the commands inside a word, and reports whether its expansion is a guess.
func (r *reader) prepare(word *syntax.Word) (config *expand.Config, guessed bool) {
	outputs := r.inspect(word)
	env := environment{r: r}
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.ParamExp:
			guessed = guessed || n.Param == nil || !among(n.Param.Value, "HOME PWD "+r.looping)
			env.mayBeUnset = env.mayBeUnset || n.Exp != nil
		case *syntax.ExtGlob:
			r.unclear("the guard cannot read an extended glob")
		case *syntax.CmdSubst:
			if text, plain := r.plainOutput(n); plain {
				outputs[n] = text
			} else {
				guessed = true
			}
			return false
		case *syntax.ProcSubst:
			return false
		case *syntax.Lit:
			guessed = guessed || strings.HasPrefix(n.Value, "~+") || strings.HasPrefix(n.Value, "~-")
		}
		return true
	})
	return &expand.Config{
		Env: env, DotGlob: r.dotGlob, GlobStar: true, ExtGlob: true, ReadDir2: r.readDir,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "/dev/stdin", nil },
		CmdSubst: func(w io.Writer, n *syntax.CmdSubst) error {
			_, err := io.WriteString(w, cmp.Or(outputs[n], blank))
			return err
		},
	}, guessed
}

func (r *reader) readDir(dir string) ([]fs.DirEntry, error) {
	if !r.spend(1) {
		return nil, errors.New("too many files")
	}
	// Opening a named pipe would wait for a writer.
	if !files.IsDir(dir) {
		return nil, fs.ErrNotExist
	}
	entries, _ := os.ReadDir(dir)
	r.steps += len(entries) / 16
	return entries, nil
}
