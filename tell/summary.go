package tell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/inert"
)

// Summary gathers notices into one that makes no sound. It names as many as fit,
// counts the rest, gives the orders that asked, and keeps them all as its Items.
func Summary(items []Notice) Notice {
	title := fmt.Sprintf("%d more things you asked about", len(items))
	if len(items) == 1 {
		title = "1 more thing you asked about"
	}
	name := func(i int) string { return inert.Label(items[i].Title, maxNote/2) }
	return Notice{
		Kind:   KindSummary,
		Title:  title,
		Note:   list(len(items), name, "; ", within(maxNote)),
		Why:    summaryWhy(items),
		Silent: true,
		Items:  slices.Clone(items),
	}
}

func summaryWhy(items []Notice) string {
	var orders []string
	for _, item := range items {
		if order, ok := strings.CutPrefix(item.Why, youAsked); ok && !slices.Contains(orders, order) {
			orders = append(orders, order)
		}
	}
	switch len(orders) {
	case 0:
		return whyOpening + "these may be things that you asked about."
	case 1:
		return inert.Line(youAsked+orders[0], maxWhy)
	}
	quote := func(i int) string { return "“" + inert.Line(strings.Trim(orders[i], "“”"), maxNote) + "”" }
	return youAsked + list(len(orders), quote, ", ", within(maxWhy-len(youAsked)))
}

// itemLine is a summary's line for one notice.
func (n Notice) itemLine() string {
	headline := n.Headline()
	return "• " + strings.TrimSuffix(headline+" – "+inert.Label(n.Note, maxNote), " – ")
}

// list joins as many of count entries as fit, and counts the rest. It is empty if none fits.
func list(count int, entry func(int) string, separator string, fits func(string) bool) string {
	var named []string
	best := ""
	for i := range count {
		named = append(named, cmp.Or(entry(i), "(no title)"))
		text := strings.Join(named, separator)
		if !fits(text) {
			break
		}
		if rest := count - len(named); rest > 0 {
			text += fmt.Sprintf("%sand %d more", separator, rest)
		}
		if fits(text) {
			best = text
		}
	}
	return best
}

func within(chars int) func(string) bool {
	return func(s string) bool { return utf8.RuneCountInString(s) <= chars }
}
