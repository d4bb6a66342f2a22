package maildir

import (
	"encoding/base64"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/checkins/checkins/sources/internal/mailkit"
)

// format is what a file's place and name say that it holds.
type format uint8

const (
	notMail format = iota
	oneMail
	mailbox
	// perhaps is a file that is read only if it turns out to be mail.
	perhaps
)

// formatOf takes the whole path of the folder, and the file's name in it.
func formatOf(folder, name string) format {
	if isHidden(name) {
		return notMail
	}
	extension := strings.ToLower(filepath.Ext(name))
	switch extension {
	case ".eml", ".msg":
		return oneMail
	case ".tmp", ".part", ".partial", ".crdownload", ".lock", ".bak", ".swp":
		return notMail
	}
	if holdsDeliveries(filepath.Base(folder)) && extension != ".mbox" {
		if _, flags := cutFlags(name); strings.ContainsAny(flags, "DT") {
			return notMail // a draft, or trashed
		}
		return oneMail
	}
	if isLeftOut(roleOf(name)) || strings.HasSuffix(name, "~") {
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

func formatAt(root, path string) format { return formatOf(filepath.Split(filepath.Join(root, path))) }

func isHidden(name string) bool { return strings.HasPrefix(name, ".") && name != "." }

func holdsDeliveries(folderName string) bool { return folderName == "new" || folderName == "cur" }

// cutFlags splits a Maildir name. Where a file system forbids the colon, programs use ";" or "!".
func cutFlags(name string) (unique, flags string) {
	if i := strings.LastIndex(name, "2,"); i > 0 && strings.IndexByte(":;!", name[i-1]) >= 0 {
		return name[:i-1], name[i+2:]
	}
	return name, ""
}

func isLeftOut(role mailkit.Role) bool { return role != mailkit.Received && role != mailkit.Sent }

// roleAt is the role of a folder, by its path from the root. A folder takes after the one that it is in.
// One whose name starts with a dot counts only as a Maildir++ folder, which holds mail in new and cur.
func roleAt(path string) mailkit.Role {
	role, parent := mailkit.Received, ""
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		if isHidden(parent) && !holdsDeliveries(name) {
			return mailkit.Ignored
		}
		role, parent = max(role, roleOf(name)), name
	}
	return role
}

// roleOf is the role of a folder or an mbox, also when named like "INBOX.Sent", "Trash.mbox" or ".Sent.2026".
func roleOf(name string) mailkit.Role {
	dotted := isHidden(name)
	if dotted {
		name = decodeUTF7(name[1:])
	}
	name = strings.ToLower(name)
	for _, extension := range []string{".mbox", ".mbx", ".sbd"} {
		name = strings.TrimSuffix(name, extension)
	}
	for _, parent := range []string{"inbox.", "[gmail].", "[google mail]."} {
		name = strings.TrimPrefix(name, parent)
	}
	if dotted {
		name, _, _ = strings.Cut(name, ".")
	} else if name == "tmp" || name == "lost+found" {
		return mailkit.Ignored
	}
	return mailkit.RoleOf(name)
}

// decodeUTF7 reads a folder's name as IMAP servers write it (RFC 3501, 5.1.3), well enough to look up its role.
func decodeUTF7(name string) string {
	before, rest, _ := strings.Cut(name, "&")
	encoded, after, found := strings.Cut(rest, "-")
	if !found {
		return name
	}
	units, _ := base64.RawStdEncoding.DecodeString(strings.ReplaceAll(encoded, ",", "/"))
	text, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Bytes(units)
	return before + string(text) + decodeUTF7(after)
}
