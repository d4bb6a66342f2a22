package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// startLength is enough characters of a match to rule out most lines.
const startLength = 6

// FindWithin returns the places in s of the matches in s[from:to].
func FindWithin(re *regexp.Regexp, s string, from, to int) [][]int {
	found := re.FindAllStringIndex(s[from:to], -1)
	for _, at := range found {
		at[0], at[1] = at[0]+from, at[1]+from
	}
	return found
}

// Sieve is a choice of many wordings, none of which spans lines. Package regexp tries each
// at every character, so a sieve gives it only the lines that hold the start of one.
type Sieve struct {
	re     *regexp.Regexp
	starts []string
}

// LazySieve is [Lazy] for a [Sieve].
func LazySieve(expr string) func() Sieve {
	return sync.OnceValue(func() Sieve {
		re := regexp.MustCompile(expr)
		parsed, _ := syntax.Parse(expr, syntax.Perl) // It has just compiled.
		program, _ := syntax.Compile(parsed.Simplify())
		starts := startsFrom(program, uint32(program.Start), nil)
		slices.Sort(starts)
		return Sieve{re, slices.Compact(starts)}
	})
}

// FindWithin returns the places in s of the matches in s[from:to].
func (v Sieve) FindWithin(s string, from, to int) (found [][]int) {
	for line := range strings.Lines(s[from:to]) {
		if ContainsAny(caseless(line), v.starts...) {
			found = append(found, FindWithin(v.re, s, from, from+len(line))...)
		}
		from += len(line)
	}
	return found
}

// startsFrom lists how a match can begin that has read some characters and come to an instruction.
func startsFrom(program *syntax.Prog, at uint32, read []rune) (starts []string) {
	switch inst := program.Inst[at]; inst.Op {
	case syntax.InstAlt:
		return append(startsFrom(program, inst.Out, read), startsFrom(program, inst.Arg, read)...)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		return startsFrom(program, inst.Out, read)
	case syntax.InstRune, syntax.InstRune1:
		// Rune is one character, or pairs that bound ranges. A range would give too many starts.
		next := slices.Compact(slices.Clone(inst.Rune))
		hasRange := len(next) > (len(inst.Rune)+1)/2
		if hasRange || len(read) == startLength {
			break
		}
		for _, r := range next {
			starts = append(starts, startsFrom(program, inst.Out, append(read, r))...)
		}
		return starts
	default:
	}
	return []string{caseless(string(read))}
}

// caseless goes by way of upper case, which also joins "ſ" to "s" as (?i) does.
func caseless(s string) string { return strings.ToLower(strings.ToUpper(s)) }
