package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/checkins/checkins/checkin/guard/internal/files"
)

// maxTurns is how many items of a for loop are tried as guesses.
const maxTurns = 200

// statements reads a list, and guesses its output.
func (r *reader) statements(list ...*syntax.Stmt) (out stream) {
	for _, stmt := range list {
		if next := r.statement(stmt); len(out.text) < maxBytes {
			out = stream{text: out.text + next.text, tree: out.tree || next.tree}
		}
		r.settle()
	}
	return out
}

func (r *reader) statement(stmt *syntax.Stmt) (out stream) {
	r.deeper(func() {
		input := r.input
		for _, redirect := range stmt.Redirs {
			r.inEachDir(func() { r.redirect(redirect) })
		}
		out = r.command(stmt.Cmd)
		r.input = input
		if stmt.Negated {
			r.settle()
		}
	})
	return out
}

func (r *reader) command(cmd syntax.Command) (out stream) {
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		var outs []stream
		r.inEachDir(func() { outs = append(outs, r.simple(c)) })
		out = outs[0]
	case *syntax.BinaryCmd:
		out = r.chain(c)
	case *syntax.Block:
		out = r.statements(c.Stmts...)
	case *syntax.Subshell:
		r.subshell(func() { out = r.statements(c.Stmts...) })
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			r.statements(slices.Concat(c.Cond, c.Then)...)
		}
	case *syntax.WhileClause:
		r.repeat(slices.Concat(c.Cond, c.Do))
	case *syntax.ForClause:
		r.forLoop(c)
	case *syntax.FuncDecl:
		if c.Name != nil {
			r.functions[c.Name.Value] = c.Body
		}
		r.subshell(func() { r.statement(c.Body) })
	case *syntax.DeclClause:
		r.declare(c)
	default:
		r.inspect(cmd)
	}
	return out
}

// chain reads commands joined by &&, || and |. The parser nests them to the left, which is no real depth.
func (r *reader) chain(last *syntax.BinaryCmd) stream {
	links := []*syntax.BinaryCmd{last}
	for left, ok := last.X.Cmd.(*syntax.BinaryCmd); ok && !last.X.Negated; left, ok = last.X.Cmd.(*syntax.BinaryCmd) {
		links, last = append(links, left), left
	}
	out := r.statement(last.X)
	for _, link := range slices.Backward(links) {
		switch link.Op {
		case syntax.AndStmt:
			out = r.statement(link.Y)
		case syntax.OrStmt:
			r.settle()
			out = r.statements(link.Y)
		default:
			// Shells differ on whether a cd in a pipeline lasts.
			r.settle()
			input := r.input
			r.input = out
			out = r.statements(link.Y)
			out.tree = out.tree || r.input.tree
			r.input = input
		}
	}
	return out
}

// repeat reads the body of a loop whose number of turns is unknown.
func (r *reader) repeat(body []*syntax.Stmt) {
	before := r.dirs
	r.statements(body...)
	if !slices.Equal(before, r.dirs) {
		r.unclear("the command changes folder in a loop")
	}
}

func (r *reader) forLoop(c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		r.inspect(c.Loop)
		r.repeat(c.Do)
		return
	}
	name, items, outer := loop.Name.Value, r.fields(loop.Items...), r.looping
	// The shell itself sets variables with other names.
	certain := !c.Select && len(items) > 0 && len(items) <= maxTurns && !anyGuessed(items) && name[0] >= 'a'
	for _, item := range items[:min(len(items), maxTurns)] {
		if r.set(name, item); certain {
			r.looping += " " + name
		}
		r.repeat(c.Do)
		r.looping = outer
	}
	if r.set(name, unknown()); !certain {
		r.repeat(c.Do)
	}
}

func (r *reader) redirect(redirect *syntax.Redirect) {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		r.input = stream{text: r.document(redirect)}
	case syntax.WordHdoc:
		r.input = stream{text: r.value(redirect.Word).text + "\n"}
	case syntax.RdrIn:
		r.use(files.Read, r.fields(redirect.Word)...)
		r.input = stream{}
	case syntax.DplIn, syntax.DplOut:
		if target := redirect.Word.Lit(); target != "" && strings.Trim(target, "0123456789-") == "" {
			r.input.vetted = false
			return
		}
		fallthrough
	default:
		r.use(files.Write, r.fields(redirect.Word)...)
	}
}

func (r *reader) simple(c *syntax.CallExpr) stream {
	args := r.fields(c.Args...)
	for _, assign := range c.Assigns {
		r.assign(assign)
	}
	if len(args) > 0 && r.functions[args[0].text] != nil {
		outer := r.positional
		r.positional = texts(args)
		r.statement(r.functions[args[0].text])
		r.positional = outer
	}
	return r.run(args)
}

// inspect reads the commands hidden in any other node, and guesses their output.
func (r *reader) inspect(node syntax.Node) map[*syntax.CmdSubst]string {
	var outputs map[*syntax.CmdSubst]string
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Stmt:
			r.statements(n)
			return false
		case *syntax.CmdSubst:
			if outputs == nil {
				outputs = map[*syntax.CmdSubst]string{}
			}
			r.subshell(func() {
				out := r.statements(n.Stmts...)
				outputs[n], r.treeSubstituted = out.text, r.treeSubstituted || out.tree
			})
			return false
		case *syntax.ProcSubst:
			r.subshell(func() { r.substituted = r.statements(n.Stmts...).text })
			return false
		}
		if evaluatesVariables(node) {
			r.unclear("the shell would evaluate a variable's contents, which can run commands")
		}
		return true
	})
	return outputs
}

// evaluatesVariables finds arithmetic on variables and the like: x='a[$(cmd)]'; echo $((x)) runs cmd.
func evaluatesVariables(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		return !onlyNumbers(n)
	case *syntax.BinaryTest:
		return strings.HasPrefix(n.Op.String(), "-") && !onlyNumbers(n)
	case *syntax.UnaryTest:
		return n.Op == syntax.TsVarSet
	case *syntax.ParamExp:
		return n.Excl || n.Exp != nil && n.Exp.Op == syntax.OtherParamOps || !onlyNumbers(n.Index) ||
			n.Slice != nil && (!onlyNumbers(n.Slice.Offset) || !onlyNumbers(n.Slice.Length))
	case *syntax.ArrayElem:
		return !onlyNumbers(n.Index)
	}
	return false
}

func onlyNumbers(node syntax.Node) bool {
	if node == nil {
		return true
	}
	for n := range syntax.Preorder(node) {
		if word, ok := n.(*syntax.Word); ok && (word.Lit() == "" || strings.Trim(word.Lit(), "0123456789@*") != "") {
			return false
		}
	}
	return true
}
