package mailtext_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset"
	gomail "github.com/emersion/go-message/mail"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/checkins/checkins/internal/testenv"
	"github.com/checkins/checkins/sources/mailtext"
)

func nested(closed bool) string {
	mail := "\nGate 4"
	for i := range 1000 {
		if mail = fmt.Sprintf("Content-Type: multipart/mixed; boundary=b%d\n\n--b%[1]d\n%s", i, mail); closed {
			mail += fmt.Sprintf("\n--b%d--\n", i)
		}
	}
	return mail
}

// extremes gives mails whose news, if it is within reach, is "Gate 4".
func extremes() (readable, tooDeep map[string]string) {
	const size = 50 << 20
	return map[string]string{
			"after an attachment": multi("mixed", "Content-Type: application/pdf\n\n"+strings.Repeat(strings.Repeat("A", 63)+"\n", size/64), "\nGate 4"),
			"huge text":           "Subject: a\n\nGate 4\n" + strings.Repeat("word\n", size/5),
			"huge html":           page + "Gate 4" + strings.Repeat("<p>some words</p>", size/17),
			"deep html":           page + strings.Repeat("<div>", 1000) + "Gate 4",
		}, map[string]string{
			"closed": nested(true), "unclosed": nested(false),
			"messages": strings.Repeat("Content-Type: message/rfc822\n\n", 1000) + "Subject: a\n\nGate 4",
		}
}

func TestExtremeMailIsReadOrExplained(t *testing.T) {
	readable, tooDeep := extremes()
	for name, mail := range readable {
		thing := read(mail)
		assert.True(t, strings.Contains(thing.Text, "Gate 4"), name)
		assert.Equal(t, strings.HasPrefix(name, "huge"), thing.Cut, name)
	}
	for name, mail := range tooDeep {
		assert.True(t, read(mail).Cut, name)
	}
	assert.Contains(t, read(tooDeep["closed"]).Problem, "nested too deeply")
}

func BenchmarkExtremes(b *testing.B) {
	readable, tooDeep := extremes()
	for _, set := range []map[string]string{readable, tooDeep} {
		for name, mail := range set {
			b.Run(name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					read(mail)
				}
			})
		}
	}
}

// BenchmarkBulk compares Read with go-message alone, for which the target is 1.5 times.
// That library leaves HTML unread, so the second figure adds the HTML tokenizer to it.
func BenchmarkBulk(b *testing.B) {
	mails := bulk(b)
	timed := func(read func(mail []byte)) time.Duration {
		start := time.Now()
		for _, mail := range mails {
			read(mail)
		}
		return time.Since(start)
	}
	var ours, library, withTokenizer time.Duration
	for b.Loop() {
		ours += timed(func(mail []byte) { mailtext.Read(bytes.NewReader(mail), time.UTC) })
		library += timed(func(mail []byte) { readWithLibrary(mail, func([]byte) {}) })
		withTokenizer += timed(func(mail []byte) { readWithLibrary(mail, tokenize) })
	}
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N*len(mails)), "µs/mail")
	b.ReportMetric(float64(ours)/float64(library), "x-library")
	b.ReportMetric(float64(ours)/float64(withTokenizer), "x-library+tokenizer")
}

func readWithLibrary(data []byte, onHTML func([]byte)) {
	entity, _ := message.Read(bytes.NewReader(data))
	if entity == nil {
		return
	}
	header := gomail.Header{Header: entity.Header}
	_, _ = header.Subject()
	_, _ = header.AddressList("From")
	_ = entity.Walk(func(_ []int, part *message.Entity, _ error) error {
		kind, _, _ := part.Header.ContentType()
		if strings.HasPrefix(kind, "multipart/") {
			return nil
		}
		body, err := io.ReadAll(part.Body)
		if kind == "text/html" {
			onHTML(body)
		}
		return err
	})
}

func tokenize(page []byte) {
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		continue
	}
}

// bulk drops the mbox lines, which go-message refuses.
func bulk(b testing.TB) (mails [][]byte) {
	packed, err := os.ReadFile(testenv.Data(b, "public", "bulk", "ham.tar.gz"))
	require.NoError(b, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(b, err)
	archive := tar.NewReader(unzipped)
	for _, err := archive.Next(); err == nil; _, err = archive.Next() {
		mail, err := io.ReadAll(archive)
		require.NoError(b, err)
		if bytes.HasPrefix(mail, []byte("From ")) {
			_, mail, _ = bytes.Cut(mail, []byte("\n"))
		}
		mails = append(mails, mail)
	}
	return mails
}
