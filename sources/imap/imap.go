// Package imap reads mail from any IMAP server, over TLS, with a password or OAuth.
// It opens folders read-only and never marks a message read.
//
// It reads every folder but Sent, Drafts, Junk and Trash, so mail is found wherever a filter put it.
package imap

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"
)

// Options configures a [Source]. Address, Username and one of Password and Token are required.
type Options struct {
	// Address is the server's host, with a port unless that is 993, or 143 with StartTLS.
	Address string
	// StartTLS upgrades a plain connection, and is implied by port 143. Nothing is ever sent unencrypted.
	StartTLS bool
	// TLSConfig is for a server with a private certificate. By default the system's roots are trusted.
	TLSConfig *tls.Config

	Username string
	Password string
	// Token returns a current OAuth access token, for each connection. Its error is shown to
	// the person, and should wrap sources.ErrSignedOut when they must sign in again.
	Token func(ctx context.Context) (string, error)

	// InboxOnly leaves out all other folders.
	InboxOnly bool
	// Name is "imap:", the username and the server's host by default.
	Name string
}

// Source is one account. It is a sources.Watcher and a sources.Windower.
// Each call makes a connection of its own.
type Source struct {
	opts Options
}

// New checks the options. It does not connect.
func New(opts Options) (*Source, error) {
	opts.Address, opts.Username = strings.TrimSpace(opts.Address), strings.TrimSpace(opts.Username)
	host, port, err := net.SplitHostPort(opts.Address)
	if err != nil {
		if host, port = strings.Trim(opts.Address, "[]"), "993"; opts.StartTLS {
			port = "143"
		}
	}
	switch {
	case host == "" || strings.ContainsAny(opts.Address, "/@ "):
		return nil, errors.New("imap: Address must be a host, or a host and port such as imap.example.com:993")
	case opts.Username == "":
		return nil, errors.New("imap: Username is required")
	case (opts.Password == "") == (opts.Token == nil):
		return nil, errors.New("imap: exactly one of Password and Token is required")
	}
	opts.Address, opts.StartTLS = net.JoinHostPort(host, port), opts.StartTLS || port == "143"
	opts.TLSConfig = cmp.Or(opts.TLSConfig, &tls.Config{}).Clone()
	opts.TLSConfig.ServerName = cmp.Or(opts.TLSConfig.ServerName, host)
	opts.Name = cmp.Or(opts.Name, "imap:"+opts.Username+" on "+host)
	return &Source{opts}, nil
}

// Name implements sources.TriggerSource.
func (s *Source) Name() string { return s.opts.Name }
