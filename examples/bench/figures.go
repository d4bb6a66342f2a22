package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// quantity is something measured, which prints with its unit.
type quantity interface {
	~int64 | ~float64
	String() string
}

type (
	elapsed   time.Duration
	mebibytes float64
	multiple  float64
	ofACore   float64
	eachSec   float64
)

func (m mebibytes) String() string { return fmt.Sprintf("%.1f MiB", float64(m)) }
func (m multiple) String() string  { return fmt.Sprintf("%.1f times", float64(m)) }
func (c ofACore) String() string   { return fmt.Sprintf("%.3f%%", 100*float64(c)) }
func (r eachSec) String() string   { return fmt.Sprintf("%.0f/s", float64(r)) }

func (e elapsed) String() string {
	switch d := time.Duration(e); {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 10*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	default:
		return fmt.Sprintf("%.2f ms", 1000*d.Seconds())
	}
}

func since(began time.Time) elapsed { return elapsed(time.Since(began)) }

// reading is a figure beside its target, if it has one.
type reading struct {
	value, target string
	missed        bool
}

func just[Q quantity](value Q) reading { return reading{value: value.String()} }

func atMost[Q quantity](value, target Q) reading {
	return reading{value.String(), "at most " + target.String(), value > target}
}

func atLeast[Q quantity](value, target Q) reading {
	return reading{value.String(), "at least " + target.String(), value < target}
}

// sheet prints each figure as soon as it is known.
type sheet struct{ out io.Writer }

func (s sheet) heading(text string) { fmt.Fprintf(s.out, "\n%s\n", text) }

func (s sheet) row(name string, r reading) {
	if r.missed {
		r.target += "   MISSED"
	}
	fmt.Fprintln(s.out, strings.TrimRight(fmt.Sprintf("  %-52s %11s   %s", name, r.value, r.target), " "))
}

// medianTime calls do until it has 101 timings, or at least three and a fifth of a second has gone.
func medianTime(do func() error) (elapsed, error) {
	var timings []elapsed
	for start := time.Now(); len(timings) < 3 || len(timings) < 101 && time.Since(start) < 200*time.Millisecond; {
		began := time.Now()
		if err := do(); err != nil {
			return 0, err
		}
		timings = append(timings, since(began))
	}
	return median(timings), nil
}

func median(timings []elapsed) elapsed {
	slices.Sort(timings)
	return timings[len(timings)/2]
}
