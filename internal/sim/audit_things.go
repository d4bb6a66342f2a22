package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/tell"
)

// auditTold checks that nothing is listed twice, or for the wrong person.
func (p *person) auditTold(b *books) {
	for tag, list := range b.toldOf {
		if tag != "" && len(list) > 1 {
			p.violate(NeverRepeats, "%s is listed as %s and as %s", tag, list[0].ID, list[1].ID)
		}
		p.checkPrivate("the told list", tagsIn(tag, list[0].Why))
	}
	for _, o := range p.orders {
		if o.Once && len(b.news(o)) > 1 {
			p.violate(NeverRepeats, "%s was to tell once", o.tag)
		}
	}
}

// news are the matches of an order that were to be sent.
func (b *books) news(o *order) (news []checkin.Told) {
	for _, told := range b.told {
		if told.Kind == tell.KindMatch && told.OrderID == o.ID && !strings.Contains(told.NotSent, "cooldown") && !strings.Contains(told.NotSent, "repeats") {
			news = append(news, told)
		}
	}
	return news
}

func (p *person) auditThings(b *books, final bool) {
	for _, t := range p.things {
		if t.owed && !t.audited {
			if grievance := p.grievance(t, b, final); grievance != "" {
				p.violate(NeverMisses, "%s, which came at %s for %s, %s", t.ID, stamp(t.At), t.order.tag, grievance)
			}
		}
		if entries := b.trailOf[t.ID]; final && !t.audited && len(entries) > 0 {
			p.result.Seen["outcome "+string(entries[0].Outcome)]++
		}
		t.audited = t.audited || final
	}
}

// grievance says how the person was let down over a match that they were owed, if they were.
func (p *person) grievance(t *thing, b *books, final bool) string {
	if list := b.toldOf[t.ID]; len(list) > 0 {
		return p.grievanceOverNotice(t, list[0], b, final)
	}
	lapsed, entries := p.lapsed(t, b), b.trailOf[t.ID]
	if len(entries) == 0 {
		// A source takes the engine's word for when the watch began.
		misled := t.skipped && p.jumps > 0
		if (final || t.takenIn) && !lapsed && !misled {
			return "left no trace"
		}
		return ""
	}
	var isTrue bool
	switch entry := entries[0]; {
	case entry.Outcome == checkin.OutcomeWaiting:
		isTrue = !final
	case entry.Outcome == checkin.OutcomeNoMatch:
		isTrue = t.withoutOrder && lapsed
	case strings.Contains(entry.Reason, "had started"):
		isTrue = !t.StartsAt.IsZero() && (t.StartsAt.Before(time.Now()) || p.clockWrongSince(t.At))
	case entry.Outcome == checkin.OutcomePassedOver:
		isTrue = lapsed
	}
	if !isTrue {
		return fmt.Sprintf("is in the trail as %s: %s", entries[0].Outcome, entries[0].Reason)
	}
	return ""
}

// lapsed reports whether the thing's order stopped applying to it, for a good reason.
func (p *person) lapsed(t *thing, b *books) bool {
	o := t.order
	if !o.interrupted.Before(t.At) || o.Once && len(b.news(o)) > 0 {
		return true
	}
	if o.Until.IsZero() {
		return false
	}
	// An order ends at its date even while a source is down, and says so.
	unread := slices.ContainsFunc(p.boxes, func(box *mailbox) bool { return !box.failed.Before(t.At) })
	return t.At.After(o.Until) || p.jumps > 0 || unread && o.Until.Before(time.Now())
}

func (p *person) grievanceOverNotice(t *thing, told checkin.Told, b *books, final bool) string {
	o, isTrue := t.order, false
	interrupted := !o.interrupted.Before(t.At)
	switch {
	case told.Kind == tell.KindUnchecked && !t.tripped:
		return "was told as unchecked, though the model never failed on it"
	case told.Kind == tell.KindMatch && told.OrderID != o.ID:
		return "was told under another order"
	case told.NotSent == "":
		return p.grievanceOverDelivery(t, told, final && !interrupted, final)
	case strings.Contains(told.NotSent, "cooldown"):
		isTrue = slices.ContainsFunc(b.news(o), func(news checkin.Told) bool {
			return told.At.Sub(news.At).Abs() < time.Duration(o.CooldownMinutes)*time.Minute
		})
	case strings.Contains(told.NotSent, "repeats"):
		isTrue = slices.ContainsFunc(b.news(o), func(news checkin.Told) bool { return p.tagged[news.From].Text == t.Text })
	default:
		isTrue = interrupted
	}
	if !isTrue {
		return "was listed with a false reason: " + told.NotSent
	}
	return ""
}

// grievanceOverDelivery checks what the told list claims of each channel. The notice is
// owed everywhere when nothing came between, and somewhere once the calm is over.
func (p *person) grievanceOverDelivery(t *thing, told checkin.Told, everywhere, somewhere bool) string {
	for _, c := range p.channels {
		delivered := slices.Contains(told.Delivered, c.name)
		failed := slices.ContainsFunc(told.Failed, func(f checkin.Failure) bool { return f.Name == c.name })
		chosen := told.Kind == tell.KindUnchecked || len(t.order.Channels) == 0 || slices.Contains(t.order.Channels, c.name)
		switch {
		case delivered && c.taken[told.ID]+c.taken[hiddenSummary] == 0:
			return "is listed as delivered to " + c.name + ", which never got it"
		case failed && !c.failed[told.ID] && !c.failed[hiddenSummary]:
			return "is listed as failed on " + c.name + ", which never failed on it"
		case everywhere && chosen && !delivered && !failed:
			return "never went to " + c.name
		}
	}
	if somewhere && len(told.Delivered)+len(told.Failed) == 0 {
		return "went nowhere, and no reason is listed"
	}
	return ""
}
