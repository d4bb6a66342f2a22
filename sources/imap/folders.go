package imap

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
)

const inbox = "INBOX"

type role int

const (
	incoming role = iota
	// outgoing folders hold what the person wrote.
	outgoing
	// ignored folders hold junk, trash, or a view of other folders.
	ignored
)

type folder struct {
	name     string
	validity uint32
	next     imap.UID
}

// account lists the folders to read, the inbox first, and those that hold the person's own mail.
type account struct {
	incoming []folder
	outgoing []string
}

// account takes one request where the server has LIST-STATUS, and otherwise one more for each folder.
func (c session) account(inboxOnly bool) (account, error) {
	wanted := &imap.StatusOptions{UIDNext: true, UIDValidity: true}
	list := []*imap.ListData{{Mailbox: inbox}}
	if !inboxOnly {
		var opts imap.ListOptions
		caps := c.Caps()
		opts.ReturnSpecialUse = caps.Has(imap.CapSpecialUse) && caps.Has(imap.CapListExtended)
		if caps.Has(imap.CapListStatus) {
			opts.ReturnStatus = wanted
		}
		var err error
		if list, err = c.List("", "*", &opts).Collect(); err != nil {
			return account{}, fmt.Errorf("listing folders: %w", err)
		}
	}
	slices.SortFunc(list, func(a, b *imap.ListData) int { return strings.Compare(sortKey(a), sortKey(b)) })
	var a account
	for i, role := range roles(list) {
		switch data := list[i]; {
		case role == ignored || has(data, imap.MailboxAttrNoSelect, imap.MailboxAttrNonExistent):
		case role == outgoing:
			a.outgoing = append(a.outgoing, data.Mailbox)
		default:
			f, err := c.status(data, wanted)
			if err != nil {
				return account{}, fmt.Errorf("asking about folder %q: %w", data.Mailbox, err)
			}
			a.incoming = append(a.incoming, f)
		}
	}
	return a, nil
}

// status leaves the numbers zero for a folder other than the inbox that the server will not describe.
func (c session) status(data *imap.ListData, wanted *imap.StatusOptions) (f folder, err error) {
	status := data.Status
	if status == nil {
		if status, err = c.Status(data.Mailbox, wanted).Wait(); refusal(err) && data.Mailbox != inbox {
			return folder{name: data.Mailbox}, nil
		}
	}
	if err == nil && status.UIDNext == 0 && data.Mailbox == inbox {
		err = errors.New("the server does not say which message comes next (UIDNEXT)")
	}
	return folder{data.Mailbox, status.UIDValidity, status.UIDNext}, err
}

func sortKey(data *imap.ListData) string {
	if data.Mailbox == inbox {
		return ""
	}
	return data.Mailbox
}

func has(data *imap.ListData, attrs ...imap.MailboxAttr) bool {
	return slices.ContainsFunc(data.Attrs, func(own imap.MailboxAttr) bool {
		return slices.ContainsFunc(attrs, func(attr imap.MailboxAttr) bool { return strings.EqualFold(string(own), string(attr)) })
	})
}

// roles gives the role of each folder in a sorted list. One inside Sent or Trash takes after it.
func roles(list []*imap.ListData) []role {
	all, byName := make([]role, len(list)), make(map[string]role, len(list))
	for i, data := range list {
		switch {
		case data.Mailbox == inbox:
		case has(data, imap.MailboxAttrSent, imap.MailboxAttrDrafts):
			all[i] = outgoing
		case has(data, imap.MailboxAttrJunk, imap.MailboxAttrTrash, imap.MailboxAttrFlagged, imap.MailboxAttrImportant):
			all[i] = ignored
		default:
			if all[i] = roleByName(data); all[i] == incoming {
				all[i] = byName[data.Mailbox[:max(strings.LastIndex(data.Mailbox, string(data.Delim)), 0)]]
			}
		}
		byName[data.Mailbox] = all[i]
	}
	return all
}

// The names that mail programs give, in the commonest languages, where a server marks no special use.
const (
	outgoingNames = "|sent|sent items|sent mail|sent messages|sent-mail|outbox|drafts|draft|" +
		"gesendet|gesendete elemente|gesendete objekte|entwürfe|envoyés|éléments envoyés|messages envoyés|brouillons|" +
		"enviados|elementos enviados|itens enviados|borradores|rascunhos|posta inviata|bozze|verzonden|verzonden items|concepten|"
	ignoredNames = "|junk|junk e-mail|junk email|junk mail|junk-e-mail|spam|bulk|bulk mail|trash|bin|deleted|deleted items|deleted messages|" +
		"papierkorb|gelöscht|gelöschte elemente|corbeille|éléments supprimés|indésirables|courrier indésirable|" +
		"papelera|elementos eliminados|correo no deseado|lixeira|cestino|posta indesiderata|prullenbak|verwijderde items|"
)

// roleByName knows only top-level names: "Novel/Drafts" is the person's own folder.
func roleByName(data *imap.ListData) role {
	name := strings.ToLower(data.Mailbox)
	for _, root := range []string{"inbox", "[gmail]", "[google mail]"} {
		name = strings.TrimPrefix(name, root+string(data.Delim))
	}
	switch name = "|" + name + "|"; {
	case strings.Contains(outgoingNames, name):
		return outgoing
	case strings.Contains(ignoredNames, name):
		return ignored
	}
	return incoming
}
