package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/checkins/checkins/tell"
)

var channelErrors = map[trouble]error{
	down: errors.New("the channel is down"), flaky: errors.New("the connection dropped"), lockedOut: tell.ErrGone, refusing: tell.ErrRefused,
	throttled: &tell.RetryError{After: 30 * time.Minute, Err: errors.New("too many requests")},
}

// channel is one destination of a person, and all that reached it.
type channel struct {
	owner *person
	name  string
	// taken counts the deliveries of each notice, alone or in a summary, and failed marks those that went wrong.
	// A summary without previews does not say what it stands for, and is entered as hiddenSummary.
	taken  map[string]int
	failed map[string]bool
	sounds []sound
}

const hiddenSummary = "hidden summary"

// sound is one notification that sounded.
type sound struct {
	id string
	at time.Time
	// jumps is how often the clock had jumped before it. Sounds are compared only under one clock.
	jumps int
	// during are the circumstances in which it may have been decided.
	during []circumstances
	// byDay and byNight say that it surely was outside or inside quiet hours.
	byDay, byNight bool
}

func (c *channel) site() string { return c.owner.site(c.name) }

// teller is a channel as one process reaches it.
type teller struct {
	node    *node
	channel *channel
}

func (t teller) Name() string { return t.channel.name }

func (t teller) Tell(ctx context.Context, notice tell.Notice) error {
	trouble, err := t.node.call(ctx, t.channel.site())
	if err != nil {
		return err
	}
	err = errors.Join(ctx.Err(), channelErrors[trouble])
	defer t.node.lock()()
	for _, id := range idsIn(notice) {
		t.channel.failed[id] = t.channel.failed[id] || err != nil
	}
	// A send that timed out or lost its connection has arrived all the same.
	if trouble == fine || trouble == flaky || trouble == hanging {
		t.channel.take(notice, t.node.decided())
	}
	return err
}

func idsIn(notice tell.Notice) []string {
	ids := []string{notice.ID}
	for _, item := range notice.Items {
		ids = append(ids, item.ID)
	}
	if notice.Kind == tell.KindSummary && len(notice.Items) == 0 {
		ids = append(ids, hiddenSummary)
	}
	return ids
}

func (c *channel) take(notice tell.Notice, decided time.Time) {
	p := c.owner
	p.note("delivered "+string(notice.Kind), c.site(), idsIn(notice), notice.From, notice.Title, "silent", notice.Silent)
	for _, id := range idsIn(notice) {
		c.taken[id]++
	}
	for _, part := range append([]tell.Notice{notice}, notice.Items...) {
		p.checkPrivate("a channel", tagsIn(part.From, part.Title, part.Note, part.Why))
		subject := subjectOf(part.Kind, part.From, part.Note)
		if first, known := p.envelopes[subject]; known && first != notice.ID {
			p.violate(NeverRepeats, "%s was delivered as %s and as %s", subject, first, notice.ID)
		} else if subject != "" {
			p.envelopes[subject] = notice.ID
		}
	}
	if !notice.Silent {
		c.hear(notice, decided)
	}
}

// subjectOf is the tag of the thing or the routine's run that a notice is about, if any.
func subjectOf(kind tell.Kind, from, note string) string {
	if kind == tell.KindReport {
		return tagPattern.FindString(note)
	}
	return tagPattern.FindString(from)
}

func (c *channel) hear(notice tell.Notice, decided time.Time) {
	p, now := c.owner, time.Now()
	p.result.Seen["sound"]++
	s := sound{id: notice.ID, at: now, jumps: p.jumps, during: p.since(decided)}
	var quiet []bool
	for _, held := range s.during {
		// Quiet hours are longer than an hour, and so are the hours between them.
		for at := decided; at.Before(now); at = at.Add(time.Hour) {
			quiet = append(quiet, held.quiet(at))
		}
		quiet = append(quiet, held.quiet(now))
	}
	askedFor := p.looks > 0 || !p.looked.Before(decided)
	s.byDay, s.byNight = !slices.Contains(quiet, true), !slices.Contains(quiet, false) && !askedFor
	if s.byNight {
		p.result.Seen["sound at night"]++
		if !notice.Urgent || !p.mayWake(notice.OrderID) {
			p.violate(QuietHours, "%s sounded on %s at %s", notice.ID, c.site(), p.present().local(now).Format("15:04 MST"))
		}
	}
	if p.jumped.Before(decided) {
		c.sounds = append(c.sounds, s)
	}
}

// auditSounds checks the limits. It leaves out a notice whose send the engine
// could not record, since the channel hides its repeat and it counts only from then.
func (c *channel) auditSounds(b *books) {
	sounds := slices.DeleteFunc(slices.Clone(c.sounds), func(s sound) bool {
		return c.taken[s.id] > 1 || !slices.Contains(b.told[s.id].Delivered, c.name)
	})
	for i, s := range sounds {
		daily, interval := 0, day
		for _, held := range s.during {
			daily, interval = max(daily, held.settings.DailyLimit), min(interval, time.Duration(held.settings.EveryMinutes)*time.Minute)
		}
		count := func(span time.Duration, counts func(sound) bool) (n int) {
			for _, other := range sounds[:i+1] {
				if other.jumps == s.jumps && s.at.Sub(other.at) < span && counts(other) {
					n++
				}
			}
			return n
		}
		byDay := func(other sound) bool { return other.byDay }
		tonight := func(other sound) bool {
			return other.byNight && other.during[0].from.Equal(s.during[len(s.during)-1].from)
		}
		if s.byDay && (count(day, byDay) > daily || count(interval, byDay) > 3) || s.byNight && count(10*time.Hour, tonight) > 3 {
			c.owner.violate(SoundLimit, "%s was a sound too many on %s, at %s", s.id, c.site(), stamp(s.at))
			return
		}
	}
}
