package checkin

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/internal/when"
	"github.com/checkins/checkins/sources"
)

const (
	readTimeout = time.Minute
	// maxPause bounds the wait that an outside service may ask for.
	maxPause = time.Hour
)

// read begins a look or a peek when one is due, and starts every source that is owed a reading.
func (p *pass) read() error {
	p.heedRings()
	now := p.engine.now()
	if !p.active(now) {
		return nil
	}
	switch {
	case p.requested && p.report.Kind != EventLook, !p.nextLook(now).After(now):
		p.beginLook(now)
	case p.peekDue(now):
		p.oweReading(now, false)
	}
	if p.waiting() >= p.engine.opts.QueueLimit {
		return nil
	}
	for _, source := range p.person.Sources {
		s := p.state.Sources[source.Name()]
		rested := !now.Before(when.Latest(s.RestUntil, s.NotBefore)) || p.requested && !p.failed[source.Name()]
		if s.Owed && rested && !p.reading[source.Name()] {
			p.startReading(source, s, now)
		}
	}
	return nil
}

func (p *pass) peekDue(now time.Time) bool {
	return !p.state.NextPeek.IsZero() && !p.state.NextPeek.After(now)
}

func (p *pass) beginLook(now time.Time) {
	p.state.LastLook, p.state.EarlyLook, p.state.Looking = now, time.Time{}, true
	if !p.requested && !p.engine.looks.AllowN(now, 1) {
		// Looks that began together, as when quiet hours end, would otherwise stay together.
		p.state.EarlyLook = p.ownMoment(now, p.config.Settings.interval())
	}
	p.state.Month.at(p.local(now)).Looks++
	p.report.Kind, p.queueSettled = EventLook, false
	if p.requested {
		p.state.Hold.RetryAt, p.state.Model.FallbackUntil = time.Time{}, time.Time{}
		p.recheckMoney()
	}
	p.oweReading(now, true)
}

func (p *pass) oweReading(now time.Time, look bool) {
	if p.state.Watch == "" {
		return
	}
	for _, source := range p.person.Sources {
		s, known := p.state.Sources[source.Name()]
		if !known {
			// It was connected at some time since the sources were last gone through.
			s.Since = when.Latest(p.config.Since, p.state.LastRound.Add(-lookBack))
			if s.Since.After(now.Add(clockSlack)) {
				s.Since = now.Add(-lookBack) // The watch began by a clock that has since been set back.
			}
		}
		if look {
			s.RestUntil = time.Time{}
		}
		s.Owed = s.Owed || !now.Before(s.RestUntil)
		setEntry(&p.state.Sources, source.Name(), s)
	}
	p.state.LastRound, p.state.NextPeek = now, p.nextPeek(now)
}

func (p *pass) nextPeek(now time.Time) time.Time {
	if p.engine.opts.PeekEvery < 0 {
		return time.Time{}
	}
	return p.ownMoment(now, p.engine.opts.PeekEvery)
}

// ownMoment is the next of the owner's own moments, one in each period, which spreads the load.
func (p *pass) ownMoment(now time.Time, every time.Duration) time.Time {
	h := fnv.New64a()
	h.Write([]byte(p.id))
	offset := time.Duration(h.Sum64() * 0x9E3779B97F4A7C15 >> 1 % uint64(every)).Truncate(time.Millisecond)
	return now.Add(-offset).Truncate(every).Add(every + offset)
}

func (p *pass) nextReading(now time.Time) time.Time {
	next := p.state.NextPeek
	if p.waiting() >= p.engine.opts.QueueLimit {
		return next
	}
	for _, source := range p.person.Sources {
		if s := p.state.Sources[source.Name()]; s.Owed {
			next = when.Earliest(next, when.Latest(now, when.Latest(s.RestUntil, s.NotBefore)))
		}
	}
	return next
}

// behind reports whether a working source has more to give.
func (p *pass) behind() bool {
	return len(p.reading) > 0 || slices.ContainsFunc(p.person.Sources, func(source sources.TriggerSource) bool {
		s := p.state.Sources[source.Name()]
		return s.Owed && s.Fault.Failures == 0
	})
}

func (p *pass) orderMatcher() *lexis.Matcher {
	if p.matcher == nil {
		p.matcher = lexis.NewMatcher(p.config.orderTexts())
	}
	return p.matcher
}

func (p *pass) startReading(source sources.TriggerSource, s sourceState, now time.Time) {
	name, watch := source.Name(), p.state.Watch
	if len(p.reading) == 0 {
		p.readingSince = now
	}
	if p.report.Kind == "" {
		p.report.Kind = EventPeek
	}
	setEntry(&p.reading, name, true)
	zone, _ := p.zone()
	request := sources.Request{
		Cursor: s.Cursor, Since: s.Since, Now: now, Horizon: p.horizon(now), Zone: zone,
		Words: p.config.Words, Records: sourceRecords{p.space, sourcePrefix(name)},
	}
	wake, look := p.takenWake, p.state.LastLook
	p.start(func() func() error {
		page, err := bounded(p.ctx, readTimeout, func(ctx context.Context) (sources.Page, error) {
			return source.Check(ctx, request)
		})
		if err == nil {
			err = checkPage(request, page)
		}
		return func() error {
			delete(p.reading, name)
			if p.state.Watch != watch || err != nil && p.ctx.Err() != nil {
				return nil
			}
			if err != nil {
				p.emit(Event{Kind: EventFailure, Name: name, Duration: p.engine.now().Sub(now), Err: err})
				return p.sourceFailed(name, err)
			}
			// News announced while this reading was under way may have come too late for it.
			again := wake != p.takenWake || !look.Equal(p.state.LastLook)
			return p.takePage(name, page, again)
		}
	})
}

func checkPage(request sources.Request, page sources.Page) error {
	if page.More && page.Rest <= 0 && page.Cursor == request.Cursor && len(page.Put)+len(page.Delete) == 0 {
		return errors.New("the source asks for more without moving on")
	}
	keys := slices.Clone(page.Delete)
	for _, record := range page.Put {
		keys = append(keys, record.Key)
	}
	if slices.ContainsFunc(keys, func(key string) bool { return !isRecordKey(key) }) {
		return errors.New("the source gave a record's key that is too long or is not text")
	}
	return nil
}

func (p *pass) takePage(name string, page sources.Page, again bool) error {
	moveOn := func(now time.Time) {
		s := sourceState{Since: p.state.Sources[name].Since, Cursor: page.Cursor, Owed: page.More || again, ReadAt: now}
		if page.Rest > 0 {
			s.RestUntil = now.Add(min(page.Rest, day))
		}
		setEntry(&p.state.Sources, name, s)
	}
	if len(page.Things)+len(page.Withdrawn)+len(page.Put)+len(page.Delete) == 0 && page.Gap == nil {
		moveOn(p.engine.now())
		return nil
	}
	p.queueSettled = false
	var found int
	err := p.commit(func(t *txn) (err error) {
		if p.config.Watch != p.state.Watch {
			return nil
		}
		moveOn(t.now)
		sourceRecords{prefix: sourcePrefix(name)}.apply(t, page)
		if gap := page.Gap; gap != nil {
			p.alert(t, "Some of "+name+" went unread",
				fmt.Sprintf("Nothing was checked from %s to %s: %s", p.spell(gap.From), p.spell(gap.To), gap.Reason))
		}
		if err := p.withdraw(t, name, page.Withdrawn); err != nil {
			return err
		}
		found, err = p.admit(t, name, page.Things)
		return err
	})
	p.report.Things += found
	return err
}

func (p *pass) sourceFailed(name string, cause error) error {
	p.noteFailure(cause)
	now := p.engine.now()
	s := p.state.Sources[name]
	s.Fault.note(now, cause, errors.Is(cause, sources.ErrSignedOut))
	s.RestUntil = now.Add(backoff(s.Fault.Failures, 30*time.Second, 10*time.Minute))
	if retry, ok := errors.AsType[*sources.RetryError](cause); ok {
		s.NotBefore = now.Add(min(retry.After, maxPause))
	}
	s.Owed = true
	setEntry(&p.failed, name, true)
	setEntry(&p.state.Sources, name, s)
	if !s.Fault.dueToTell(now) {
		return nil
	}
	s.Fault.Told = true
	return p.commit(func(t *txn) error {
		p.state.Sources[name] = s
		if s.Fault.Final {
			p.alert(t, "Sign in to "+name+" again", "It is not being watched until you do: "+s.Fault.Reason)
		} else {
			p.alert(t, name+" cannot be read", fmt.Sprintf("It has failed since %s, and will be caught up when it is back: %s", p.spell(s.Fault.Since), s.Fault.Reason))
		}
		return nil
	})
}
