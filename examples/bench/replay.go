package main

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/tell"
)

const (
	// slowQuestion allows for a local model on a busy CPU.
	slowQuestion = 10 * time.Minute
	// patience is how many looks in a row may judge nothing before a replay gives up.
	patience = 3
)

// replay is the real engine with one person, who has an inbox's orders and no quiet hours.
type replay struct {
	inbox  labelledInbox
	engine *checkin.CheckIns
	me     *checkin.Owner
	source *checkintest.Source
	// orderLines gives each order's line in orders.txt, by its id.
	orderLines map[string]int
	// clock is the engine's, in Unix seconds. It moves only on cue, so that a replay is repeatable.
	clock atomic.Int64
}

func newReplay(ctx context.Context, inbox labelledInbox, j judge.Judge) (r *replay, err error) {
	r = &replay{inbox: inbox, source: checkintest.NewSource("mail"), orderLines: map[string]int{}}
	r.clock.Store(time.Now().Truncate(24 * time.Hour).Unix())
	person := checkin.Person{Sources: []sources.TriggerSource{r.source}, Tellers: []tell.Teller{checkintest.NewTeller("phone")}}
	r.engine, err = checkin.New(checkin.Options{
		Store: memstore.New(), Judge: j, Connect: checkin.Only(person), QuestionTimeout: slowQuestion, Now: r.now,
	})
	if err != nil {
		return nil, err
	}
	r.me = r.engine.For("me")
	for i, text := range inbox.orders {
		if text == "" {
			continue
		}
		order, err := r.me.AddOrder(ctx, text)
		if err != nil {
			return nil, fmt.Errorf("orders.txt, line %d: %w", i+1, err)
		}
		r.orderLines[order.ID] = i + 1
	}
	_, err = r.me.Look(ctx) // starts the watch
	return r, err
}

func (r *replay) now() time.Time { return time.Unix(r.clock.Load(), 0) }

func (r *replay) deliver(mail labelledMail) {
	mail.thing.At = r.now()
	r.source.Add(mail.thing)
}

// inOneLook has all mails arrive together.
func (r *replay) inOneLook(ctx context.Context) error {
	for _, mail := range r.inbox.mails {
		r.deliver(mail)
	}
	return r.judgeTheRest(ctx)
}

// overADay spaces the mails evenly, so that few can share a question, and leaves
// it to the engine's fast lane and half-hourly looks when to ask.
func (r *replay) overADay(ctx context.Context) error {
	const minutes = 24 * 60
	mails, arrived := r.inbox.mails, 0
	for minute := range minutes {
		for ; arrived < len(mails) && arrived*minutes/len(mails) <= minute; arrived++ {
			r.deliver(mails[arrived])
		}
		r.clock.Add(60)
		if err := r.engine.Tick(ctx); err != nil {
			return err
		}
	}
	return r.judgeTheRest(ctx)
}

func (r *replay) judgeTheRest(ctx context.Context) error {
	for waiting, stuck := len(r.inbox.mails), 0; ; {
		status, err := r.me.Look(ctx)
		if err = cmp.Or(err, ctx.Err()); err != nil || status.Waiting == 0 {
			return err
		}
		if status.Waiting < waiting {
			waiting, stuck = status.Waiting, 0
		}
		if stuck++; stuck == patience {
			return fmt.Errorf("%d mails could not be judged: %s", status.Waiting, status.Reason)
		}
	}
}

// notices are those that were sent, by their mail's link. A match that was only listed is left out.
func (r *replay) notices(ctx context.Context) (map[string]checkin.Told, error) {
	sent := map[string]checkin.Told{}
	for paging := (checkin.Paging{}); ; {
		page, err := r.me.Told(ctx, paging)
		for _, told := range page.Items {
			if told.NotSent == "" {
				sent[told.Link] = told
			}
		}
		if paging.After = page.Next; err != nil || page.Next == "" {
			return sent, err
		}
	}
}
