package reminder

import (
	"strings"

	"github.com/checkins/checkins/internal/lexis"
)

// wordKind names what several words all say.
type wordKind struct {
	name  string
	words lexis.Set
}

func kindOf(word string, among []wordKind) (string, bool) {
	for _, kind := range among {
		if kind.words.Has(word) {
			return kind.name, true
		}
	}
	return "", false
}

// kinds gives the kinds of change by their words. All changes of time or place are one kind,
// since their facts tell them apart.
var kinds = []wordKind{
	{"moved", lexis.NewSet("change changed changes moved rescheduled delay delayed revised postponed retimed instead")},
	{"cancelled", lexis.NewSet("cancel cancelled canceled cancellation annulliert annule cancelado scrapped")},
	{"diverted", lexis.NewSet("diverted rerouted relocated")},
	{"rebooked", lexis.NewSet("rebooked overbooked downgraded upgraded")},
	{"restored", lexis.NewSet("reinstated restored resumed reopened resolved reverted")},
	{"further", lexis.NewSet("further indefinitely another")},
	{"closed", lexis.NewSet("closed suspended blocked disconnected terminated expired")},
	{"shipped", lexis.NewSet("shipped dispatched")},
	{"delivered", lexis.NewSet("delivered arrived landed")},
	{"boarding", lexis.NewSet("boarding")},
	{"lost", lexis.NewSet("lost damaged stolen missing returned")},
	{"failed", lexis.NewSet("failed declined rejected refused denied bounced")},
	{"approved", lexis.NewSet("approved accepted granted")},
	{"refunded", lexis.NewSet("refund refunded")},
	{"overdue", lexis.NewSet("overdue")},
}

// readKind notes the kind of change that word i names, if any. valueFollows says that the sentence has a value after it.
func (l *line) readKind(i int, sign string, valueFollows bool) {
	word, dated := l.word(i), len(l.values) > 0
	l.changes = l.changes || (word == "now" || word == "new") && dated
	kind, ok := kindOf(word, kinds)
	switch {
	case !ok:
	case sign+kind == "moved" && dated:
		// "The 14:05 is delayed" names the time that it replaces.
		l.changes, l.hasStatus = true, l.hasStatus || !valueFollows
	// What "will be delivered" is news again when it is, but a closure with its day is as good as made.
	case (kind != "closed" || !dated) && l.foresees(i):
		l.kinds = append(l.kinds, "is yet to be "+sign+kind)
	default:
		l.kinds = append(l.kinds, "is "+sign+kind)
	}
}

var (
	modals     = lexis.NewSet("will would may might could should to")
	compelled  = lexis.NewSet("had have has need needs forced decided obliged we")
	smallPrint = lexis.NewSet("policy fee fees terms charge charges")
)

// foresees spots "will be returned" and "may be sent or returned".
func (l line) foresees(i int) bool {
	const reach = 3
	for be := i - reach; be < i; be++ {
		if l.word(be) == "be" && (modals.Has(l.word(be-1)) || modals.Has(l.word(be-2))) {
			return true
		}
	}
	return false
}

// offers spots "call us to cancel" and "free cancellation", in which nothing is cancelled.
func (l line) offers(i int) bool {
	switch l.word(i) {
	case "cancel":
		return !compelled.Has(l.word(i - 2))
	case "cancellation":
		return l.word(i-1) == "free" || smallPrint.Has(l.word(i+1))
	}
	return false
}

// isUnmade reports whether a kind of change, as readKind notes it, is only supposed or foreseen, or is a mere move.
func isUnmade(kind string) bool {
	return strings.HasPrefix(kind, "is if ") || strings.HasPrefix(kind, "is yet ") || strings.HasSuffix(kind, " moved")
}
