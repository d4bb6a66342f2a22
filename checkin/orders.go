package checkin

import (
	"context"
	"slices"
	"time"

	"github.com/checkins/checkins/internal/errtext"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/orders"
)

// Orders lists the person's orders: on, then off, then drafts, newest first in each.
func (o *Owner) Orders(ctx context.Context) (orders.List, error) {
	item, err := o.loadConfig(ctx)
	return append(orders.List{}, item.Value.Orders.Sorted()...), err
}

// PromptSection is the part of an assistant's system prompt that lists the orders that are on.
// It is empty when there are none. Put it between tools and memory, and never show it to guests.
func (o *Owner) PromptSection(ctx context.Context) (string, error) {
	item, err := o.loadConfig(ctx)
	return orders.PromptSection(item.Value.Orders), err
}

// AddOrder keeps an order in the person's own words. Its kind and any ending are read from them.
func (o *Owner) AddOrder(ctx context.Context, text string) (orders.Order, error) {
	return o.AddOrderWith(ctx, orders.Change{Text: &text})
}

// AddOrderWith is [Owner.AddOrder] with choices that outrank the words.
func (o *Owner) AddOrderWith(ctx context.Context, change orders.Change) (orders.Order, error) {
	return o.editOrders(ctx, change, func(list *orders.List, now time.Time) (orders.Order, error) {
		return list.Add(ids.New(now), change, now)
	})
}

// SuggestOrder makes a draft, which has no effect until the person turns it on.
// chat names the conversation that it came from.
func (o *Owner) SuggestOrder(ctx context.Context, text, chat string) (orders.Order, error) {
	return o.editOrders(ctx, orders.Change{}, func(list *orders.List, now time.Time) (orders.Order, error) {
		return list.Suggest(ids.New(now), text, chat, now)
	})
}

// ChangeOrder rewords an order, changes its choices, or turns it on or off. Turning a draft on keeps it.
func (o *Owner) ChangeOrder(ctx context.Context, id string, change orders.Change) (orders.Order, error) {
	return o.editOrders(ctx, change, func(list *orders.List, now time.Time) (orders.Order, error) {
		return list.Change(id, change, now)
	})
}

// RemoveOrder deletes an order or declines a draft. Its notices that have not gone out are dropped.
func (o *Owner) RemoveOrder(ctx context.Context, id string) error {
	return o.configure(ctx, func(c *config) error { return c.Orders.Remove(id) })
}

func (o *Owner) editOrders(ctx context.Context, change orders.Change, edit func(*orders.List, time.Time) (orders.Order, error)) (order orders.Order, err error) {
	v, err := o.view(ctx)
	if err != nil {
		return order, err
	}
	if change.Channels != nil {
		for _, name := range *change.Channels {
			if _, connected := byName(v.person.Tellers, name); !connected {
				return order, invalid("there is no channel named %.60q", name)
			}
		}
	}
	err = o.configure(ctx, func(c *config) (err error) {
		order, err = edit(&c.Orders, v.now())
		return err
	})
	if err != nil {
		return orders.Order{}, err
	}
	return order, nil
}

// MarkUnwanted is "not what I meant": the notice becomes an example, for its order, of what not to tell.
func (o *Owner) MarkUnwanted(ctx context.Context, noticeID string) (orders.Order, error) {
	entry, err := find[Told](ctx, o, "notice", prefixTold, noticeID)
	if err != nil {
		return orders.Order{}, err
	}
	told := entry.Value
	if told.OrderID == "" || told.Source == "" {
		return orders.Order{}, invalid("that notice is not a match of an order")
	}
	return o.teach(ctx, told.OrderID, orders.Example{ID: told.ID, Text: exampleText(told.From, told.Title)})
}

// MarkWanted is "I wanted this": a thing in the trail becomes an example of what the order should tell.
func (o *Owner) MarkWanted(ctx context.Context, thingID, orderID string) (orders.Order, error) {
	entry, err := find[TrailEntry](ctx, o, "thing", prefixTrail, thingID)
	if err != nil {
		return orders.Order{}, err
	}
	thing := entry.Value
	return o.teach(ctx, orderID, orders.Example{ID: thing.ID, Text: exampleText(thing.From, thing.Title), Wanted: true})
}

// exampleText leads with the title, which is what survives when the example is shortened.
func exampleText(from, title string) string {
	if from == "" {
		return title
	}
	return title + " (from " + from + ")"
}

func (o *Owner) teach(ctx context.Context, orderID string, example orders.Example) (orders.Order, error) {
	return o.editOrder(ctx, orderID, func(order *orders.Order) error {
		if order.Kind != orders.Tell {
			return invalid("only a tell order can have examples")
		}
		order.Teach(example)
		return nil
	})
}

// RemoveExample takes back a correction.
func (o *Owner) RemoveExample(ctx context.Context, orderID, exampleID string) (orders.Order, error) {
	return o.editOrder(ctx, orderID, func(order *orders.Order) error {
		i := slices.IndexFunc(order.Examples, func(example orders.Example) bool { return example.ID == exampleID })
		if i < 0 {
			return notFound("example", exampleID)
		}
		order.Examples = slices.Delete(order.Examples, i, i+1)
		return nil
	})
}

func (o *Owner) editOrder(ctx context.Context, id string, edit func(*orders.Order) error) (edited orders.Order, err error) {
	err = o.configure(ctx, func(c *config) error {
		order := c.Orders.Find(id)
		if order == nil {
			return errtext.Of(orders.ErrNotFound, notFound("order", id))
		}
		err := edit(order)
		edited = *order
		return err
	})
	return edited, err
}
