package orders

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/internal/cron"
	"github.com/checkins/checkins/internal/pattern"
	"github.com/checkins/checkins/internal/when"
)

// Setup is what a person has that an order may need.
type Setup struct {
	// Judge says that something reads their things, and Model that it reads for meaning.
	Judge, Model bool
	// Mail, Calendar and Other say which kinds of source are connected, and SentMail that a mailbox can read that too.
	Mail, Calendar, Other, SentMail bool
	// WatchesPage reports whether a source watches a web address. It may be nil.
	WatchesPage func(address string) bool
}

// Offer is what would give an order what it needs. Only the person can accept it.
type Offer struct {
	// Form asks for the plan to be set outright.
	Form bool `json:"form,omitempty"`
	// Page is a web address to watch.
	Page string `json:"page,omitempty"`
	// Routine is to be kept in the order's place.
	Routine *OfferedRoutine `json:"routine,omitempty"`
}

// OfferedRoutine is a routine, ready to keep.
type OfferedRoutine struct {
	Prompt string `json:"prompt"`
	Cron   string `json:"cron"`
	// When is Cron in plain words.
	When string `json:"when"`
}

// webAddress also takes a bare host that has a path. Japanese and Chinese put no space after one.
var webAddress = pattern.Lazy(`(?i)(?:^|[^\w@./-])((?:https?://|www\.|(?:[a-z\d-]+\.)+[a-z]{2,}/)` + addressPart + `]*` + addressPart + `.,;:!?)])`)

const addressPart = `[^\s<>"“”«»、。，「」）\p{Han}\p{Hiragana}\p{Katakana}`

// Explained returns the order with its Reading, Next, Needs and Offer. now is on the person's clock.
func (o Order) Explained(has Setup, now time.Time) Order {
	o.Plan, o.Next, o.Needs, o.Offer = o.Plan.tidy(), time.Time{}, "", Offer{}
	if !o.Plan.At.IsZero() {
		o.Plan.At = o.Plan.At.In(now.Location())
	}
	kept := o
	if o.State == Draft {
		kept.State, kept.Progress, kept.ChangedAt = On, Progress{From: now}, now
	}
	if due := kept.Due(now.Location()); !due.IsZero() {
		o.Next = due.In(now.Location())
	}
	o.Reading = o.sentence(now)
	if o.Kind == Tell {
		o.Needs, o.Offer = kept.needs(has, now)
	}
	return o
}

func (o Order) needs(has Setup, now time.Time) (string, Offer) {
	u, page := o.Understood, o.page()
	switch {
	case u.RoutineCron != "":
		routine := OfferedRoutine{o.Text, u.RoutineCron, cron.Of(u.RoutineCron).Fields().String()}
		return "This asks for work at set times, which is what a routine does. Keep it as a routine instead.", Offer{Routine: &routine}
	case page != "" && (has.WatchesPage == nil || !has.WatchesPage(page)):
		return "That web page is not being watched yet. Add it as a source.", Offer{Page: page}
	case o.Misleading(false) && !has.Model:
		return u.Doubt.wording() + " Until then it is not watched.", Offer{Form: true}
	case u.Doubt != "" && o.Plan.Is(Except):
		return u.Doubt.wording() + " Until then it holds nothing back.", Offer{Form: true}
	case u.Doubt != "":
		return u.Doubt.wording(), Offer{Form: u.Doubt != Unclear || u.ByModel}
	case u.Awaits && o.Plan.Is(Match) && o.Until.IsZero():
		return "It waits for something, but has no deadline. Give it an end date.", Offer{Form: true}
	case o.endsTooSoon(now):
		return "It ends before it next falls due. Move its end date, or clear it.", Offer{Form: true}
	case o.Plan.Is(Remind):
		return "", Offer{}
	}
	return o.missing(has), Offer{}
}

// endsTooSoon reports whether the end date, as last set, leaves a timed plan no time to fire.
func (o Order) endsTooSoon(now time.Time) bool {
	endless := o
	endless.Until = time.Time{}
	hasRun := o.Progress.From.After(o.ChangedAt)
	return !hasRun && o.Due(now.Location()).IsZero() && !endless.Due(now.Location()).IsZero()
}

// page is the web address that the order is about, if any.
func (o Order) page() string {
	elsewhere := slices.Contains([]Source{fromMail, fromCalendar, fromElsewhere}, o.Understood.Source)
	// Every address has a dot or a slash, and the pattern is slow.
	if elsewhere || !o.Plan.Is(Match, Count, Expect) || !strings.ContainsAny(o.Text, "./") {
		return ""
	}
	switch found := webAddress().FindStringSubmatch(o.Text); {
	case found == nil:
		return ""
	case !strings.Contains(found[1], "://"):
		return "https://" + found[1]
	default:
		return found[1]
	}
}

func (o Order) missing(has Setup) string {
	source := o.Understood.Source
	if o.Plan.Is(Before, Reply, Except) {
		source = fromAnywhere // The shape says where to look.
	}
	switch {
	case !has.Judge:
		return "It needs a model or the keyword watch, and neither is set up."
	case o.Plan.Is(Except) && !has.Model:
		return "It needs a model, because keywords alone never hold anything back."
	case (o.Plan.Is(Before) || source == fromCalendar) && !has.Calendar:
		return "It needs a calendar, and none is connected."
	case o.Plan.Is(Reply) && !has.SentMail:
		return "It needs your sent mail, and no connected mailbox has a sent folder."
	case source == fromMail && !has.Mail && !has.Other:
		return "It needs a mailbox, and none is connected."
	case (source == fromElsewhere || source == fromPage) && !has.Other:
		return "Neither mail nor a calendar is likely to bring this. Connect a feed or a web page that does."
	case !has.Mail && !has.Calendar && !has.Other:
		return "It needs a source, and none is connected."
	}
	return ""
}

func (o Order) sentence(now time.Time) string {
	text := o.promise(now)
	if !o.Until.IsZero() && !o.Awaits {
		text += ", until " + spell(o.Until, now)
	}
	switch {
	case o.Kind == May:
		return text + ". Nothing is watched for it."
	case o.Plan.Is(Except):
		return text + ". You will still hear of what you are waiting for, or asked to be woken for."
	case o.Insist:
		text += ", even at night, and again until you answer"
	case o.Wake:
		text += ", even at night"
	}
	if o.Once && !o.Awaits && o.Plan.At.IsZero() {
		text += ". After telling you once, I'll stop"
	}
	if o.Plan.Cron != "" && !o.Next.IsZero() {
		text += ". Next: " + spell(o.Next, now)
	}
	return text + "."
}

func (o Order) promise(now time.Time) string {
	p := o.Plan
	subjectOr := func(unnamed string) string {
		if p.Subject == "" {
			return unnamed
		}
		return "“" + p.Subject + "”"
	}
	switch span := when.Spell(p.Span()); {
	case o.Kind == May:
		return "Your assistant will know that you welcome this"
	case o.Understood.RoutineCron != "":
		return fmt.Sprintf("As a routine, this would run %s", cron.Of(o.Understood.RoutineCron).Fields())
	case p.Is(Count):
		return fmt.Sprintf("I'll tell you if I see %s %d times within %s", subjectOr("this"), p.AtLeast, span)
	case p.Is(Expect) && p.Cron != "":
		return fmt.Sprintf("I'll tell you %s if %s has not come", cron.Of(p.Cron).Fields(), subjectOr("it"))
	case p.Is(Expect):
		return fmt.Sprintf("I'll tell you if %s has not come for %s", subjectOr("it"), span)
	case p.Is(Reply) && p.OwedBy == Me:
		return fmt.Sprintf("I'll tell you if you have not answered %s within %s", subjectOr("such a mail"), span)
	case p.Is(Reply):
		return fmt.Sprintf("I'll tell you if you send %s and get no answer within %s", subjectOr("such a mail"), span)
	case p.Is(Remind) && p.Cron != "":
		return fmt.Sprintf("I'll remind you %s", cron.Of(p.Cron).Fields())
	case p.Is(Remind):
		return "I'll remind you on " + spell(p.At, now)
	case p.Is(Before):
		return fmt.Sprintf("I'll tell you %s before %s in your calendar", span, subjectOr("each such event"))
	case p.Is(Except):
		return fmt.Sprintf("I'll list %s without telling you", subjectOr("such things"))
	case o.Awaits:
		return "I'll tell you when it comes, or on " + spell(o.Until, now) + " if it has not"
	}
	return "I'll tell you when something matches"
}

// spell leaves out this year, and the time of day at a day's end.
func spell(t, now time.Time) string {
	t = t.In(now.Location())
	text := t.Format("Monday 2 January")
	if t.Year() != now.Year() {
		text += t.Format(" 2006")
	}
	if clock := t.Format("15:04"); clock != "23:59" {
		text += " at " + clock
	}
	return text
}
