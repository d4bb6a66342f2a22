package sim

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing/synctest"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/orders"
)

const learningLimit judge.USD = 0.01

// order is a tell order as the person gave it.
type order struct {
	orders.Order
	tag, topic string
	// on is the person's own choice, and interrupted when they last turned the order or the check-in off.
	on          bool
	interrupted time.Time
}

func (p *person) moveIn() {
	d := p.script
	p.history = []circumstances{{
		zone: p.home, limits: map[spend.Budget]*judge.USD{spend.Unattended: new(ample), spend.Learning: new(judge.USD(1))},
		settings: checkin.Settings{On: true, EveryMinutes: 30, DailyLimit: 12, Previews: true, Quiet: &checkin.QuietHours{From: checkin.At(22, 0), To: checkin.At(7, 0)}},
	}}
	every := pick(d, 15, 30, 60, 120, 240)
	if p.Storm > day {
		every *= 240 / max(every, 120)
	}
	p.set(checkin.SettingsChange{EveryMinutes: &every, LearningLimit: checkin.Removable[judge.USD]{To: new(learningLimit)}})
	p.changeSettings()
	for range 1 + d.IntN(3) {
		p.addOrder()
	}
	if d.oneIn(2) {
		p.changeRoutine()
	}
}

// act is one thing that the person does.
func (p *person) act() {
	pick(p.script, p.addOrder, p.addOrder, p.changeOrder, p.changeSettings, p.changeSettings, p.flipSwitch, p.look, p.changeRoutine, p.changeRoutine, p.talk, p.restore)()
}

func (p *person) changeSettings() {
	var change checkin.SettingsChange
	switch d := p.script; d.IntN(5) {
	case 0:
		change.EveryMinutes = new(pick(d, 45, 120, 240))
	case 1:
		change.TimeZone = new(pick(d, zones()...).String())
	case 2:
		change.DailyLimit = new(pick(d, 0, 2, 5, 12, 100))
	case 3:
		change.Previews = new(!d.oneIn(2))
	default:
		change.Quiet.To = pick(d, nil, &checkin.QuietHours{From: checkin.At(23, 30), To: checkin.At(6, 15)}, &checkin.QuietHours{From: checkin.At(9, 0), To: checkin.At(17, 0)})
		change.Quiet.Remove = change.Quiet.To == nil
	}
	p.set(change)
}

// flipSwitch turns the check-in on if it is off, and now and then off.
func (p *person) flipSwitch() {
	var on bool
	p.locked(func() { on = p.present().settings.On })
	if off := p.script.oneIn(2); !on || off {
		p.set(checkin.SettingsChange{On: new(!on)})
	}
}

func (p *person) setLimit(limit judge.USD) {
	var same bool
	p.locked(func() { same = *p.present().limits[spend.Unattended] == limit })
	if !same {
		p.set(checkin.SettingsChange{MonthlyLimit: checkin.Removable[judge.USD]{To: &limit}})
	}
}

// set enters a change in the ledger just before it is made. The audit allows for what held a moment earlier.
func (p *person) set(change checkin.SettingsChange) {
	p.locked(func() {
		now := p.present().with(change)
		p.history = append(p.history, now)
		p.note("choice", p.id, now.zone, fmt.Sprintf("%+v", now.settings), *now.limits[spend.Unattended])
	})
	p.insist("settings", func(ctx context.Context, _ *node, me *checkin.Owner) error { return me.ChangeSettings(ctx, change) })
	if change.On != nil {
		p.locked(p.interruptOrders)
	}
}

func (p *person) interruptOrders() {
	for _, o := range p.orders {
		o.interrupted = time.Now()
	}
}

func (c circumstances) with(change checkin.SettingsChange) circumstances {
	c.from, c.limits = time.Now(), maps.Clone(c.limits)
	assign(&c.settings.On, change.On)
	assign(&c.settings.EveryMinutes, change.EveryMinutes)
	assign(&c.settings.DailyLimit, change.DailyLimit)
	assign(&c.settings.Previews, change.Previews)
	if change.Quiet.To != nil || change.Quiet.Remove {
		c.settings.Quiet = change.Quiet.To
	}
	for _, zone := range zones() {
		if change.TimeZone != nil && *change.TimeZone == zone.String() {
			c.zone = zone
		}
	}
	for budget, limit := range map[spend.Budget]*judge.USD{spend.Unattended: change.MonthlyLimit.To, spend.Learning: change.LearningLimit.To} {
		if limit != nil {
			c.limits[budget] = limit
		}
	}
	return c
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (p *person) addOrder() {
	topics := []string{"flight", "parcel", "invoice", "school", "concert", "mortgage", "dentist", "passport", "lease", "refund", "visa", "pension"}
	if len(p.orders) == len(topics) {
		return
	}
	d := p.script
	o := &order{tag: p.newTag(), topic: topics[len(p.orders)], on: true}
	change := orders.Change{Text: new(fmt.Sprintf("Tell me about my %s %s", o.topic, o.tag)), Wake: new(d.oneIn(4)), Once: new(d.oneIn(6))}
	if d.oneIn(6) {
		change.CooldownMinutes = new(pick(d, 10, 120))
	}
	if d.oneIn(6) {
		change.Until = new(p.wall().Add(d.between(time.Minute, p.Storm)))
	}
	if d.oneIn(4) {
		change.Channels = &[]string{pick(d, p.channels...).name}
	}
	p.insist("order", func(ctx context.Context, _ *node, me *checkin.Owner) (err error) {
		o.Order, err = me.AddOrderWith(ctx, change)
		if duplicate, ok := errors.AsType[*orders.DuplicateError](err); ok {
			o.Order, err = duplicate.Existing, nil
		}
		return err
	})
	defer p.lock()()
	p.orders = append(p.orders, o)
	p.note("ordered", o.tag, "wake", o.Wake, "once", o.Once, "until", o.Until, "cooldown", o.CooldownMinutes, o.Channels)
}

// changeOrder turns an order off or on again, or removes it.
func (p *person) changeOrder() {
	o, remove := pick(p.script, p.orders...), p.script.oneIn(3)
	if !o.on && (o.Once || !o.Until.IsZero()) {
		return // It would start afresh, which the ledger does not follow.
	}
	state := map[bool]orders.State{true: orders.Off, false: orders.On}[o.on]
	var gone bool
	p.insist("order change", func(ctx context.Context, _ *node, me *checkin.Owner) (err error) {
		if remove {
			err = me.RemoveOrder(ctx, o.ID)
		} else {
			_, err = me.ChangeOrder(ctx, o.ID, orders.Change{State: &state})
		}
		if gone = remove || errors.Is(err, orders.ErrNotFound); errors.Is(err, orders.ErrNotFound) {
			return nil
		}
		return err
	})
	defer p.lock()()
	o.on, o.interrupted = !o.on && !gone, time.Now()
	p.note("turned", o.tag, o.on)
}

// look is the person's own look, which runs beside whatever happens next.
func (p *person) look() {
	n := p.anyNode()
	if n == p.witness {
		return
	}
	defer p.lock()()
	p.note("look", p.id)
	p.looks++
	p.group.Go(func() {
		_, _ = n.engine.For(p.id).Look(n.ctx) // It fails when its engine does.
		defer p.lock()()
		p.looks--
		p.looked = time.Now()
		p.poke()
	})
}

// restore puts back a backup of this very moment, which starts a new watch and should change nothing else.
func (p *person) restore() {
	if !p.script.oneIn(3) {
		return
	}
	synctest.Wait()
	backup, err := p.witnessed().Backup(p.ctx)
	p.must(err)
	_, err = p.witnessed().Restore(p.ctx, backup)
	p.must(err)
	defer p.lock()()
	p.note("restore", p.id)
	p.interruptOrders()
	p.poke()
}

// talk gives quiet learning and the nightly tidy-up something to do.
func (p *person) talk() {
	tag := p.newTag()
	chat := digest.Conversation{ID: tag, Open: p.script.oneIn(2), Messages: []digest.Message{{Role: digest.RoleUser, Text: "I live in " + tag}}}
	_ = p.request("talk", func(ctx context.Context, n *node, me *checkin.Owner) error {
		_, err := n.digest.For(me).Remember(ctx, "Has a cat called "+tag)
		return errors.Join(err, n.digest.For(me).HandOver(ctx, chat))
	})
}

// mayWake needs the lock. A notice without previews does not name its order.
func (p *person) mayWake(orderID string) bool {
	return slices.ContainsFunc(p.orders, func(o *order) bool { return o.Wake && (orderID == "" || o.ID == orderID) })
}
