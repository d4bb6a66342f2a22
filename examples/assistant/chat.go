package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/guard"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/orders"
)

const (
	welcome = `Try "Tell me if my flight changes", then /mail for a sample mail, then "Tell me more". /quit leaves.
Any .eml file that lands in %s is read too.`
	sampleMail = `Message-ID: <%s@northwind.example>
From: Northwind Air <ops@northwind.example>
Subject: Your flight on Monday

Flight NW 402 now leaves at 14:05 instead of 11:40.
Your seat is still 14C, and bag drop closes at 13:20.
`
	// noticeShown starts the line that gives the assistant a notice's id, for "tell me more".
	noticeShown = "The check-in showed the person the notice with the id "
)

var errLeft = errors.New("the person left")

// chat is one conversation with the person.
type chat struct {
	id, inbox string
	screen    *screen
	me        *checkin.Owner
	memory    *digest.Owner
	guard     *guard.Owner
	think     func(ctx context.Context, system string, history []digest.Message) (step, error)
	history   []digest.Message
}

func (c *chat) converse(ctx context.Context) {
	c.screen.print(fmt.Sprintf(welcome, c.inbox))
	for {
		if err := c.exchange(ctx); errors.Is(err, errLeft) || ctx.Err() != nil {
			break
		} else if err != nil {
			c.screen.print("! " + err.Error())
		}
	}
	if err := c.handOver(context.WithoutCancel(ctx), false); err != nil {
		c.screen.print("! " + err.Error())
	}
}

func (c *chat) exchange(ctx context.Context) error {
	line, ok := c.screen.read("\nyou> ")
	switch {
	case !ok || line == "/quit":
		return errLeft
	case line == "":
		return nil
	case line == "/mail":
		return c.deliverSample(ctx)
	}
	for _, id := range c.screen.takeNotices() {
		c.add(digest.Message{Role: digest.RoleSystem, Text: noticeShown + id})
	}
	c.add(digest.Message{Role: digest.RoleUser, Text: line})
	return errors.Join(c.answer(ctx), c.handOver(ctx, true), c.offerDrafts(ctx), c.offerHeldMemories(ctx))
}

func (c *chat) add(message digest.Message) {
	message.At = time.Now()
	c.history = append(c.history, message)
}

// handOver gives learning the chat so far. It is read after ten idle minutes or, if the person leaves first, at the next start.
func (c *chat) handOver(ctx context.Context, open bool) error {
	if len(c.history) == 0 {
		return nil
	}
	return c.memory.HandOver(ctx, digest.Conversation{ID: c.id, Messages: c.history, Open: open})
}

// offerDrafts shows a card for each draft. Only the person's answer here turns one on.
func (c *chat) offerDrafts(ctx context.Context) error {
	list, err := c.me.Orders(ctx)
	for _, order := range list {
		if err == nil && order.State == orders.Draft {
			err = c.offerDraft(ctx, order)
		}
	}
	return err
}

func (c *chat) offerDraft(ctx context.Context, draft orders.Order) error {
	text := draft.Text
	if draft.Power {
		text += "\n" + orders.PowerLabel
	}
	keep, err := c.screen.card("Keep this standing order?", text, "Keep it", "Not now")
	if err != nil {
		return err
	}
	if !keep {
		return c.me.RemoveOrder(ctx, draft.ID)
	}
	if _, err = c.me.ChangeOrder(ctx, draft.ID, orders.Change{State: new(orders.On)}); err == nil {
		c.screen.print("Kept.")
	}
	return err
}

// offerHeldMemories asks about what was to be remembered after a stranger's text had been read.
func (c *chat) offerHeldMemories(ctx context.Context) error {
	held, err := c.memory.Held(ctx, checkin.Paging{})
	if err != nil {
		return err
	}
	for _, change := range held.Items {
		keep, err := c.screen.card("Remember this?", change.After+"\n"+change.Reason, "Keep it", "Never")
		if err != nil {
			return err
		}
		settle := c.memory.Undo
		if keep {
			settle = c.memory.Keep
		}
		if _, err := settle(ctx, change.ID); err != nil {
			return err
		}
	}
	return nil
}

func (c *chat) deliverSample(ctx context.Context) error {
	id := rand.Text()
	hidden := filepath.Join(c.inbox, "."+id) // The mail appears whole or not at all.
	if err := os.WriteFile(hidden, fmt.Appendf(nil, sampleMail, id), 0o600); err != nil {
		return err
	}
	if err := os.Rename(hidden, filepath.Join(c.inbox, id+".eml")); err != nil {
		return err
	}
	status, err := c.me.Look(ctx)
	if err == nil {
		c.screen.print("The sample mail is in the inbox. " + status.Reason)
	}
	return err
}
