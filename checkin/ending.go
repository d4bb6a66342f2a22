package checkin

import (
	"slices"
	"strings"

	"github.com/checkins/checkins/orders"
	"github.com/checkins/checkins/tell"
)

// concludeLook closes a look once everything is read and asked about.
// Only then can an order that has reached its date be said to have had no match.
func (p *pass) concludeLook() error {
	now := p.engine.now()
	if !p.active(now) || p.asking != nil || p.behind() || p.waiting() > 0 && !p.queueSettled {
		return nil
	}
	p.state.Looking, p.state.Hold = false, hold{}
	if p.waiting() > 0 || !slices.ContainsFunc(p.config.Orders, p.reachedDate) {
		return nil
	}
	err := p.commit(func(t *txn) error {
		for i, order := range p.config.Orders {
			if !p.reachedDate(order) {
				continue
			}
			if order.Told == 0 || order.Once {
				t.send(letter{Notice: t.list(p.noMatch(order), nil, ""), Channels: order.Channels})
			}
			p.config.Orders[i].End(t.now)
			t.ordersChanged = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.followWatch()
}

func (p *pass) reachedDate(order orders.Order) bool {
	return order.State == orders.On && order.Kind == orders.Tell && !order.Until.IsZero() && !order.Until.After(p.state.LastLook)
}

func (p *pass) noMatch(order orders.Order) tell.Notice {
	note := "Nothing matched by " + p.spell(order.Until) + ", so this order has ended."
	var broken []string
	for _, source := range p.person.Sources {
		if p.state.Sources[source.Name()].Fault.Failures > 0 {
			broken = append(broken, source.Name())
		}
	}
	if len(broken) > 0 {
		note += " But something may be in " + strings.Join(broken, " or ") + ", which could not be read."
	}
	notice := tell.Alert("No match by the date you gave", note, tell.Why(order.Text))
	notice.OrderID, notice.Urgent = order.ID, order.Wake
	return notice
}

// endMayOrders ends those that have reached their date. They wait for no look, since none is judged.
func (p *pass) endMayOrders() error {
	over := func(order orders.Order) bool {
		return order.State == orders.On && order.Kind == orders.May && !order.Until.IsZero() && !order.Until.After(p.started)
	}
	if !slices.ContainsFunc(p.config.Orders, over) {
		return nil
	}
	return p.commit(func(t *txn) error {
		for i, order := range p.config.Orders {
			if over(order) {
				p.config.Orders[i].End(t.now)
				t.ordersChanged = true
			}
		}
		return nil
	})
}
