package shell

import (
	"slices"
	"strings"
)

// call is one program with its arguments.
type call struct {
	name string
	args []arg
}

// among reports whether word is in a list that is separated by spaces.
func among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// flag is named by one letter, or by a long name with its two dashes.
type flag struct {
	name  string
	value arg
}

// options are a call's arguments as getopt reads them.
type options struct {
	flags    []flag
	operands []arg
	valued   string
}

// parse takes flags from anywhere before "--". valued lists those that take a value.
func (c call) parse(valued string) options { return parse(c.args, valued, false) }

// parseLeading stops at the first operand, as a program that runs another does.
func (c call) parseLeading(valued string) options { return parse(c.args, valued, true) }

func parse(args []arg, valued string, leading bool) options {
	o := options{valued: valued}
	for i := 0; i < len(args); i++ {
		a, wantsValue := args[i], false
		switch {
		case a.text == "--":
			o.operands = append(o.operands, args[i+1:]...)
			return o
		case strings.HasPrefix(a.text, "--"):
			name, value, attached := strings.Cut(a.text, "=")
			o.flags = append(o.flags, flag{name, a.with(value)})
			wantsValue = !attached && among(name, valued) || !attached && len(name) > 4 && o.is(name, valued)
		case strings.HasPrefix(a.text, "-") && a.text != "-":
			wantsValue = o.addLetters(a)
		case leading:
			o.operands = args[i:]
			return o
		default:
			o.operands = append(o.operands, a)
		}
		if wantsValue && i+1 < len(args) {
			i++
			o.flags[len(o.flags)-1].value = args[i]
		}
	}
	return o
}

func (o *options) addLetters(a arg) (wantsValue bool) {
	for i := 1; i < len(a.text); i++ {
		letter, rest := a.text[i:i+1], a.text[i+1:]
		if among(letter, o.valued) {
			o.flags = append(o.flags, flag{letter, a.with(rest)})
			return rest == ""
		}
		o.flags = append(o.flags, flag{name: letter})
	}
	return false
}

// is reports whether name is one of names, or abbreviates one.
func (o options) is(name, names string) bool {
	return among(name, names) || len(name) > 2 && !among(name, o.valued) && strings.Contains(" "+names, " "+name)
}

func (o options) has(names string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return o.is(f.name, names) })
}

func (o options) values(names string) (values []arg) {
	for _, f := range o.flags {
		if o.is(f.name, names) {
			values = append(values, f.value)
		}
	}
	return values
}

// otherValues are those of the flags that are not among names.
func (o options) otherValues(names string) (values []arg) {
	for _, f := range o.flags {
		if !o.is(f.name, names) && f.value.text != "" {
			values = append(values, f.value)
		}
	}
	return values
}

// from returns the operands from the nth on.
func (o options) from(n int) []arg { return o.operands[min(n, len(o.operands)):] }

// first is the first operand, or empty.
func (o options) first() arg {
	if len(o.operands) == 0 {
		return arg{}
	}
	return o.operands[0]
}

func orHere(paths []arg) []arg {
	if len(paths) == 0 {
		return []arg{{text: "."}}
	}
	return paths
}
