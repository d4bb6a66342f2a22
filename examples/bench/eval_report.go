package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// score is one line of the report.
type score struct {
	name string
	of   func(evaluation) string
}

type mailTest func(judgedMail) bool

func printScores(out io.Writer, evaluations ...evaluation) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, s := range scores(evaluations[0].mails) {
		fmt.Fprint(table, s.name)
		for _, e := range evaluations {
			fmt.Fprint(table, "\t", s.of(e))
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

func scores(mails []judgedMail) []score {
	others := func(m judgedMail) bool { return !m.isMatch() }
	perMail := func(name, format string, total func(*witness) float64) score {
		return score{name, func(e evaluation) string { return fmt.Sprintf(format, total(e.asked)/float64(len(mails))) }}
	}
	return slices.Concat(
		[]score{{"", func(e evaluation) string { return e.policy }}, {"deciding sentence shown", evidenceShown}},
		byKind("matches found", toldRightly, judgedMail.isMatch, mails),
		[]score{tally("matches "+string(toldOtherwise), toldOtherwise, judgedMail.isMatch),
			tally("matches "+string(toldUnchecked), toldUnchecked, judgedMail.isMatch),
			tally("matches missed", missed, judgedMail.isMatch)},
		byKind("false notices", toldFalsely, others, mails),
		[]score{
			{"questions", func(e evaluation) string { return fmt.Sprint(e.asked.questions) }},
			perMail("tokens in, per mail", "%.0f", func(w *witness) float64 { return float64(w.usage.InputTokens) }),
			perMail("tokens out, per mail", "%.0f", func(w *witness) float64 { return float64(w.usage.OutputTokens) }),
			perMail("dollars per mail", "%.6f", func(w *witness) float64 { return float64(w.cost) }),
		},
	)
}

// byKind is a tally followed by one for each kind of mail that it covers.
func byKind(name string, v verdict, among mailTest, mails []judgedMail) []score {
	var kinds []string
	for _, m := range mails {
		if among(m) {
			kinds = append(kinds, m.Kind)
		}
	}
	slices.Sort(kinds)
	lines := []score{tally(name, v, among)}
	for _, kind := range slices.Compact(kinds) {
		lines = append(lines, tally("  "+kind, v, func(m judgedMail) bool { return among(m) && m.Kind == kind }))
	}
	return lines
}

func tally(name string, v verdict, among mailTest) score {
	return score{name, func(e evaluation) string {
		return share(e.mails, among, func(m judgedMail) bool { return m.verdict == v })
	}}
}

func evidenceShown(e evaluation) string {
	return share(e.mails,
		func(m judgedMail) bool { return m.isMatch() && m.Evidence != "" },
		func(m judgedMail) bool { return e.asked.sawEvidence(m.labelledMail) })
}

func share(mails []judgedMail, among, counts mailTest) string {
	var some, all int
	for _, m := range mails {
		if among(m) {
			if all++; counts(m) {
				some++
			}
		}
	}
	return fmt.Sprintf("%d of %d", some, all)
}

func printMistakes(out io.Writer, evaluations ...evaluation) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, e := range evaluations {
		fmt.Fprintf(table, "\nmistakes, %s:\n", e.policy)
		for _, m := range e.mails {
			if m.verdict != toldRightly && m.verdict != rightlyQuiet {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", m.File, m.Kind, m.verdict, m.note)
			}
		}
	}
	return table.Flush()
}
