package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/checkins/checkins/examples/bench/instant"
)

// everyday has a word of the order among its others, as ordinary mail does.
const everyday = `the a of and to in for on with your our this that is are was will have from please thanks team meeting
invoice order parcel garden recipe offer week report school project update account photos weekend dinner review change
number library music ticket notes budget market season friend office morning question summary draft price store member`

// prose makes the same text on every run.
type prose struct {
	random *rand.Rand
	words  []string
}

func newProse() prose { return prose{rand.New(rand.NewPCG(1, 2)), strings.Fields(everyday)} }

func (p prose) line(words int) string {
	line := make([]string, words)
	for i := range line {
		line[i] = p.words[p.random.IntN(len(p.words))]
	}
	return strings.Join(line, " ")
}

// mail is about 5 KB: some 2,000 characters as text, and again as HTML.
func (p prose) mail(i int, match bool) string {
	subject, lines := p.line(5), make([]string, 28)
	for j := range lines {
		lines[j] = p.line(12) + "."
	}
	if match {
		subject, lines[1] = fmt.Sprintf("Your flight NW %d", i), newsOf(i)
	}
	return fmt.Sprintf("Message-ID: <%[1]d@bench.example>\nFrom: Sender %[2]d <sender%[2]d@bench.example>\nSubject: %[3]s\n"+
		"Content-Type: multipart/alternative; boundary=part\n\n--part\nContent-Type: text/plain\n\n%[4]s\n"+
		"--part\nContent-Type: text/html\n\n<p>%[5]s</p>\n--part--\n",
		i, i%200, subject, strings.Join(lines, "\n"), strings.Join(lines, "</p>\n<p>"))
}

func newsOf(flight int) string { return fmt.Sprintf("Flight NW %d %s 14:05.", flight, instant.News) }

// mailbox writes a new folder of mail. The middle one of each run of oneIn is a match.
func (r *rig) mailbox(mails, oneIn int) (dir string, matches int, err error) {
	dir, text := r.newPath(), newProse()
	err = os.Mkdir(dir, 0o700)
	for i := 0; i < mails && err == nil; i++ {
		match := i%oneIn == oneIn/2
		if match {
			matches++
		}
		err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%06d.eml", i)), []byte(text.mail(i, match)), 0o600)
	}
	return dir, matches, err
}

type extremeMail struct{ name, raw string }

func (r *rig) extremeMails() []extremeMail {
	const header = "From: ops@bench.example\nSubject: Your flight\n"
	size, news := r.size(50<<20), "\n"+newsOf(402)+"\n"
	var opened, closed string
	for depth := range 1000 {
		opened += fmt.Sprintf("Content-Type: multipart/mixed; boundary=b%d\n\n--b%[1]d\n", depth)
		closed = fmt.Sprintf("--b%d--\n", depth) + closed
	}
	return []extremeMail{
		{"50 MB of text", header + news + strings.Repeat("more words\n", size/11)},
		{"50 MB of HTML", header + "Content-Type: text/html\n" + news + strings.Repeat("<p>more words</p>", size/17)},
		{"a 50 MB attachment", header + "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: application/pdf\n" +
			"Content-Transfer-Encoding: base64\n\n" + strings.Repeat(strings.Repeat("A", 76)+"\n", size/77) + "--b\n" + news + "--b--\n"},
		{"1,000 deep, closed", header + opened + news + closed},
		{"1,000 deep, not closed", header + opened + news},
	}
}
