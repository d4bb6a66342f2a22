package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/mailtext"
)

// labelledInbox is a folder in the format of docs/evaluation.md.
type labelledInbox struct {
	// orders has an entry for each line of the file, blank ones too, since labels count lines.
	orders []string
	mails  []labelledMail
}

type labelledMail struct {
	File string `json:"file"`
	// Order is a line of orders.txt, or zero for a mail that should not be told.
	Order    int    `json:"order"`
	Evidence string `json:"evidence"`
	Kind     string `json:"kind"`

	thing sources.Thing
}

func (m labelledMail) isMatch() bool { return m.Order != 0 }

func readInbox(dir string) (labelledInbox, error) {
	if dir == "" {
		return labelledInbox{}, errors.New("give a labelled inbox with -dir; docs/evaluation.md has its format")
	}
	inbox, err := readInboxFS(os.DirFS(dir))
	if err != nil {
		err = fmt.Errorf("%s: %w", dir, err)
	}
	return inbox, err
}

func readInboxFS(dir fs.FS) (inbox labelledInbox, err error) {
	if inbox.orders, err = readLines(dir, "orders.txt"); err != nil {
		return inbox, err
	}
	labels, err := readLines(dir, "labels.jsonl")
	if err != nil {
		return inbox, err
	}
	labelled := map[string]bool{}
	for i, line := range labels {
		if line == "" {
			continue
		}
		mail, err := readLabelled(dir, line, inbox.orders)
		if err == nil && labelled[mail.File] {
			err = fmt.Errorf("%s is labelled twice", mail.File)
		}
		if err != nil {
			return inbox, fmt.Errorf("labels.jsonl, line %d: %w", i+1, err)
		}
		labelled[mail.File], inbox.mails = true, append(inbox.mails, mail)
	}
	return inbox, nil
}

func readLines(dir fs.FS, name string) (lines []string, err error) {
	data, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(encoding.UTF8Validator), string(data))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not saved as UTF-8", name)
	case strings.TrimSpace(text) == "":
		return nil, fmt.Errorf("%s is empty", name)
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines, nil
}

func readLabelled(dir fs.FS, label string, orders []string) (mail labelledMail, err error) {
	if err := json.Unmarshal([]byte(label), &mail); err != nil {
		return mail, err
	}
	switch {
	case mail.File == "":
		return mail, errors.New(`"file" is missing`)
	case mail.Order < 0 || mail.Order > len(orders) || mail.isMatch() && orders[mail.Order-1] == "":
		return mail, fmt.Errorf("orders.txt has no order on line %d", mail.Order)
	}
	file, err := dir.Open("mail/" + mail.File)
	if err != nil {
		return mail, err
	}
	defer file.Close()
	mail.Kind = cmp.Or(mail.Kind, "other")
	mail.thing = mailtext.Read(file, time.UTC)
	// The link never reaches a judge, and leads from a notice back to its mail.
	mail.thing.ID, mail.thing.Link = mail.File, "https://inbox.example/"+url.PathEscape(mail.File)
	return mail, nil
}

// cutAt is the inbox as a design sees it that reads only each mail's first characters.
func (inbox labelledInbox) cutAt(characters int) labelledInbox {
	inbox.mails = slices.Clone(inbox.mails)
	for i := range inbox.mails {
		text := &inbox.mails[i].thing.Text
		*text = fmt.Sprintf("%.*s", characters, *text)
	}
	return inbox
}
