package checkin

import (
	"context"
	"time"

	"github.com/checkins/checkins/checkin/internal/ledger"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/orders"
)

// Orders lists the person's orders: on, then off, then drafts, newest first in each.
func (o *Owner) Orders(ctx context.Context) (orders.List, error) {
	v, err := o.view(ctx)
	if err != nil {
		return orders.List{}, err
	}
	list, has, now := v.Config.Orders.Sorted(), v.setup(), v.now()
	for i, order := range list {
		list[i] = order.Explained(has, now)
	}
	return list, nil
}

// PromptSection is the part of an assistant's system prompt that lists the orders that are on.
// It is empty when there are none. Put it between tools and memory, and never show it to guests.
func (o *Owner) PromptSection(ctx context.Context) (string, error) {
	item, err := o.env.LoadConfig(ctx)
	return orders.PromptSection(item.Value.Orders), err
}

// AddOrder keeps an order in the person's own words. Its kind, plan and any ending are read from them,
// by one small call where there is a model. The order's Reading says what was read, and its Needs what is missing.
func (o *Owner) AddOrder(ctx context.Context, text string) (orders.Order, error) {
	return o.AddOrderWith(ctx, orders.Change{Text: &text})
}

// AddOrderWith is [Owner.AddOrder] with choices that outrank the words.
func (o *Owner) AddOrderWith(ctx context.Context, change orders.Change) (orders.Order, error) {
	return o.editOrders(ctx, change, func(list *orders.List, change orders.Change, now time.Time) (orders.Order, error) {
		return list.Add(ids.New(now), change, now)
	})
}

// ReadOrder returns the order that [Owner.AddOrderWith] would keep, and keeps nothing.
func (o *Owner) ReadOrder(ctx context.Context, change orders.Change) (orders.Order, error) {
	v, err := o.view(ctx)
	if err != nil {
		return orders.Order{}, err
	}
	order, err := v.withReading(ctx, change).Order(v.now())
	if err != nil {
		return orders.Order{}, err
	}
	return v.explain(order), nil
}

// SuggestOrder makes a draft, which has no effect until the person turns it on.
// chat names the conversation that it came from.
func (o *Owner) SuggestOrder(ctx context.Context, text, chat string) (orders.Order, error) {
	return o.editOrders(ctx, orders.Change{Text: &text}, func(list *orders.List, change orders.Change, now time.Time) (orders.Order, error) {
		return list.SuggestWith(ids.New(now), change, chat, now)
	})
}

// ChangeOrder rewords an order, changes its choices, or turns it on or off. Turning a draft on keeps it.
func (o *Owner) ChangeOrder(ctx context.Context, id string, change orders.Change) (orders.Order, error) {
	return o.editOrders(ctx, change, func(list *orders.List, change orders.Change, now time.Time) (orders.Order, error) {
		return list.Change(id, change, now)
	})
}

// RemoveOrder deletes an order or declines a draft. Its notices that have not gone out are dropped.
func (o *Owner) RemoveOrder(ctx context.Context, id string) error {
	return o.configure(ctx, func(c *ledger.Config) error { return c.Orders.Remove(id) })
}

func (o *Owner) editOrders(ctx context.Context, change orders.Change, edit func(*orders.List, orders.Change, time.Time) (orders.Order, error)) (order orders.Order, err error) {
	v, err := o.view(ctx)
	if err != nil {
		return order, err
	}
	if change.Channels != nil {
		for _, name := range *change.Channels {
			if _, connected := ledger.ByName(v.Tellers, name); !connected {
				return order, ledger.Invalid("there is no channel named %.60q", name)
			}
		}
	}
	change = v.withReading(ctx, change)
	err = o.configure(ctx, func(c *ledger.Config) (err error) {
		order, err = edit(&c.Orders, change, v.now())
		return err
	})
	if err != nil {
		return orders.Order{}, err
	}
	return v.explain(order), nil
}
