package imap

import (
	"context"
	"errors"
	"fmt"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// Watch idles on the inbox, and on the other folders too where the server has NOTIFY.
// On a server without IDLE it only waits, and polling finds the mail.
// TCP keep-alives end it when the link has died silently.
func (s *Source) Watch(ctx context.Context, wake func()) error {
	// The handlers run on the client's reader, which a slow wake must not hold up.
	changed := make(chan struct{}, 1)
	signal := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	updates := &imapclient.UnilateralDataHandler{
		Status: func(*imap.StatusData) { signal() },
		Mailbox: func(data *imapclient.UnilateralDataMailbox) {
			if data.NumMessages != nil {
				signal()
			}
		},
	}
	err := s.connect(ctx, updates, func(c session) error {
		if !c.Caps().Has(imap.CapIdle) {
			return nil
		}
		idle, err := c.idle(!s.opts.InboxOnly)
		if err != nil {
			return fmt.Errorf("watching the inbox: %w", err)
		}
		defer idle.Close()
		for {
			wake()
			select {
			case <-changed:
			case <-c.Closed():
				return errors.New("the mail server closed the connection")
			}
		}
	})
	if err != nil {
		return err
	}
	wake()
	<-ctx.Done()
	return ctx.Err()
}

func (c session) idle(otherFolders bool) (*imapclient.IdleCommand, error) {
	if err := c.open(folder{name: inbox}); err != nil {
		return nil, err
	}
	if otherFolders && c.Caps().Has(imap.CapNotify) {
		events := []imap.NotifyEvent{imap.NotifyEventMessageNew, imap.NotifyEventMessageExpunge}
		notify, err := c.Notify(&imap.NotifyOptions{Items: []imap.NotifyItem{
			{MailboxSpec: imap.NotifyMailboxSpecSelected, Events: events},
			{MailboxSpec: imap.NotifyMailboxSpecPersonal, Events: events},
		}})
		if err != nil {
			return nil, err
		}
		_ = notify.Wait() // if it is refused, IDLE still covers the inbox
	}
	return c.Idle()
}
