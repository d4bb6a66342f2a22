package maildir

import (
	"path/filepath"
	"strings"
)

// format is what a file's place and name say that it holds.
type format int

const (
	notMail format = iota
	oneMail
	mailbox
	// perhaps is a file that is read only if it turns out to be mail.
	perhaps
)

func formatOf(fullPath string) format {
	name := filepath.Base(fullPath)
	extension := strings.ToLower(filepath.Ext(name))
	switch extension {
	case ".eml", ".msg":
		return oneMail
	case ".tmp", ".part", ".partial", ".crdownload", ".lock", ".bak", ".swp":
		return notMail
	}
	if isInMaildir(fullPath) && extension != ".mbox" {
		if _, flags := cutFlags(name); strings.ContainsAny(flags, "DT") {
			return notMail // a draft, or trashed
		}
		return oneMail
	}
	if isLeftOut(name) || strings.HasSuffix(name, "~") {
		return notMail
	}
	switch extension {
	case ".mbox", ".mbx":
		return mailbox
	case "", ".txt", ".mail":
		return perhaps
	}
	return notMail
}

func isInMaildir(fullPath string) bool {
	parent := filepath.Base(filepath.Dir(fullPath))
	return parent == "new" || parent == "cur"
}

// cutFlags splits a Maildir name. Where a file system forbids the colon, programs use ";" or "!".
func cutFlags(name string) (unique, flags string) {
	if i := strings.LastIndex(name, "2,"); i > 0 && strings.IndexByte(":;!", name[i-1]) >= 0 {
		return name[:i-1], name[i+2:]
	}
	return name, ""
}

// isLeftOut recognises a folder or an mbox of mail that is not received mail,
// also when named like "INBOX.Sent" or "Trash.mbox".
func isLeftOut(name string) bool {
	name = strings.ToLower(name)
	for _, extension := range []string{".mbox", ".mbx", ".sbd"} {
		name = strings.TrimSuffix(name, extension)
	}
	for _, parent := range []string{"inbox.", "[gmail].", "[google mail]."} {
		name = strings.TrimPrefix(name, parent)
	}
	switch strings.ReplaceAll(strings.ReplaceAll(name, "-", " "), "_", " ") {
	case "tmp", "lost+found", "sent", "sent items", "sent mail", "sent messages", "outbox", "unsent messages",
		"draft", "drafts", "junk", "junk email", "junk e mail", "junk mail", "spam",
		"trash", "bin", "deleted items", "deleted messages",
		"gesendet", "gesendete elemente", "gesendete objekte", "entwürfe", "papierkorb", "gelöschte elemente",
		"envoyés", "éléments envoyés", "brouillons", "corbeille", "indésirables",
		"enviados", "borradores", "papelera", "verzonden", "concepten", "prullenbak":
		return true
	}
	return false
}
