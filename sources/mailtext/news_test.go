package mailtext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoCleaningHidesNews(t *testing.T) {
	const (
		fact    = "The tour is off"
		replied = "In-Reply-To: <1@x>\nSubject: "
		thanks  = "Oh dear, what do we do about the children now?\n\n"
	)
	for name, mail := range map[string]string{
		"after a signature":   "Subject: a\n\nSee you\n-- \nAna\nSent from my iPhone\n\nPS " + fact,
		"beside a stock line": "Subject: a\n\nHi\n\nPlease do not reply to this email. " + fact + ". All rights reserved.",
		"in a footer":         page + "<p>Hi<footer style='font-size:9px;color:#999'><a href=https://x.example/u>Unsubscribe</a> | " + fact,
		"after the page":      page + "<html><body>Hi</body></html>" + fact,
		"in a table":          page + "<table><tr><th>Status<tr><td style='font-size:0'><div style='font-size:14px'>The tour<td>is off</table>",
		"white on dark":       page + "<table bgcolor=navy><tr><td><font color=#ffffff>" + fact,
		"not for Outlook":     page + "<!--[if !mso]><!--><p>" + fact + "<!--<![endif]-->",
		"after a drawing":     page + "<svg><title/><path d='M0'/></svg>" + fact,
		"HTML part only":      multi("alternative", "\nHi Ana, your booking is below.", page+"Hi Ana, your booking is below.<p>"+fact),
		"plain part only":     multi("alternative", "\nHi Ana. "+fact, page+"Hi Ana."),
		"preheader in plain":  multi("alternative", "\n"+fact+"\n\nHi Ana.", page+"<div hidden>"+fact+"</div>Hi Ana."),
		"text attachment":     multi("mixed", "\nHi", "Content-Type: text/plain\nContent-Disposition: attachment; filename=a.txt\n\n"+fact),
		"untyped attachment":  multi("mixed", "\nHi", "Content-Type: application/octet-stream; name=a.TXT\n\n"+fact),
		"table attachment":    multi("mixed", "\nHi", "Content-Type: text/csv; name=a.csv\n\n3 May,"+fact),

		"Gmail forward":            replied + "Re: a\n\n" + thanks + "---------- Forwarded message ---------\nFrom: Bo\nSubject: a\n\n" + fact,
		"Apple forward":            replied + "Re: a\n\n" + thanks + "> Begin forwarded message:\n>\n> From: Bo\n> " + fact,
		"Apple forward, German":    replied + "Re: a\n\n" + thanks + "> Anfang der weitergeleiteten Nachricht:\n>\n> " + fact,
		"Apple forward, French":    replied + "Re: a\n\n" + thanks + "Début du message réexpédié :\n\n> " + fact,
		"Apple forward, Swedish":   replied + "Re: a\n\n" + thanks + "Vidarebefordrat mejl:\n\n> " + fact,
		"Outlook forward":          replied + "FW: a\n\n" + thanks + "From: Bo\nSent: Monday\nSubject: a\n\n" + fact,
		"tagged forward":           replied + "[EXT] [club] FW: a\n\n" + thanks + "From: Bo\nSubject: a\n\n" + fact,
		"labelled forward":         replied + "EXTERNAL: Fwd: a\n\n" + thanks + "> " + fact,
		"Outlook forward, Swedish": replied + "VB: a\n\n" + thanks + "Från: Bo\nÄmne: a\n\n" + fact,
		"Outlook forward, Turkish": replied + "İLT: a\n\n" + thanks + "From: Bo\nSubject: a\n\n" + fact,
		"forward, Japanese":        replied + "転送：a\n\n" + thanks + "> " + fact,
		"forward, Russian":         replied + "a\n\n" + thanks + "-------- Пересылаемое сообщение --------\n> " + fact,
		"Pine forward":             replied + "a (fwd)\n\n" + thanks + "> " + fact,
		"forward, subject edited":  replied + "Look at this\n\n" + thanks + "From: Bo\nSent: Monday\nSubject: a\n\n" + fact,
		"a quotation, no reply":    "Subject: a\n\nThey told me:\n> " + fact,
		"below quoted history":     replied + "Re: a\n\nOn 3 May, Bo wrote:\n> Still on?\n\n" + fact,
		"a memo":                   "Subject: Notice\n\nHi\nFrom: the office\nSubject: tours\n" + fact,
	} {
		assert.Contains(t, news(read(mail)), fact, name)
	}
}
