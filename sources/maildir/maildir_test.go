package maildir_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/maildir"
	"github.com/checkins/checkins/sources/sourcetest"
)

type folder struct {
	*sourcetest.Driver
	t   testing.TB
	dir string
}

func newFolder(t testing.TB) folder {
	f := folder{t: t, dir: t.TempDir()}
	f.Driver = &sourcetest.Driver{Source: f.open()}
	return f
}

func (f folder) open() sources.TriggerSource {
	source, err := maildir.New(maildir.Options{Dir: f.dir})
	require.NoError(f.t, err)
	return source
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }
func (f folder) titles() []string        { return f.Look(f.t).Titles() }

// add appends to a file, making it if need be.
func (f folder) add(name, content string) {
	require.NoError(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	file, err := os.OpenFile(f.path(name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(f.t, err)
	defer file.Close()
	_, err = file.WriteString(content)
	require.NoError(f.t, err)
}

func (f folder) age(name string, by time.Duration) {
	require.NoError(f.t, os.Chtimes(f.path(name), time.Time{}, time.Now().Add(-by)))
}

func mail(subject string) string {
	return fmt.Sprintf("From: ana@example.org\nSubject: %s\nMessage-ID: <%[1]s@example.org>\n\nHello.\n", subject)
}

func enveloped(subject string, at time.Time) string {
	return "From ana@example.org " + at.UTC().Format(time.ANSIC) + "\n" + mail(subject) + "\n"
}

const year = 365 * 24 * time.Hour

func TestContract(t *testing.T) {
	for name, add := range map[string]func(folder, string){
		"eml":     func(f folder, marker string) { f.add(marker+".EML", mail(marker)) },
		"maildir": func(f folder, marker string) { f.add("work/new/"+marker+".host", mail(marker)) },
		"mbox":    func(f folder, marker string) { f.add("Inbox", enveloped(marker, time.Now())) },
	} {
		t.Run(name, func(t *testing.T) {
			sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
				f := newFolder(t)
				return sourcetest.Fixture{Open: f.open, Backlog: 210, Add: func(marker string, _ time.Time) { add(f, marker) }}
			})
		})
	}
}

func TestOnlyReceivedMailIsRead(t *testing.T) {
	f := newFolder(t)
	for _, name := range []string{"Sent/a.eml", "INBOX.Drafts/cur/b", "Junk E-mail/c.eml", "tmp/d.eml", ".e.eml", ".Trash/new/f", "cur/g:2,ST", "h.eml.part"} {
		f.add(name, mail(name))
	}
	f.add("Trash.mbox", enveloped("trashed", time.Now()))
	f.add("README", "Mail goes here.\n")
	f.add("trips/sent.eml", mail("kept"))
	assert.Equal(t, []string{"kept"}, f.titles())
}

func TestNewMeansNotSeenBefore(t *testing.T) {
	f := newFolder(t)
	f.add("new/1.host", mail("old"))
	f.age("new/1.host", year)
	require.Empty(t, f.titles())
	f.add("cur/2.host:2,", mail("copied"))
	f.age("cur/2.host:2,", year)
	require.Equal(t, []string{"copied"}, f.titles())

	f.Advance(year)
	require.NoError(t, os.Rename(f.path("new/1.host"), f.path("cur/1.host:2,S")))
	f.age("cur/1.host:2,S", 0)
	f.age("cur/2.host:2,", 0)
	assert.Empty(t, f.titles())
	reads := f.RecordReads()
	assert.Empty(t, f.titles())
	assert.Equal(t, reads, f.RecordReads(), "a quiet look reads no record")
}

func TestARewrittenMboxGivesOnlyItsNewMail(t *testing.T) {
	f := newFolder(t)
	then, now := time.Now().Add(-year), time.Now()
	f.add("a.mbox", enveloped("first", then)+enveloped("second", then)+enveloped("today", now))
	require.Equal(t, []string{"today"}, f.titles())
	f.Advance(year)
	rewritten := enveloped("newer", now) + ">From here on, all is well.\n\n" + enveloped("second", then) + enveloped("today", now)
	require.NoError(t, os.WriteFile(f.path("a.mbox"), []byte(rewritten), 0o600))
	look := f.Look(t)
	require.Equal(t, []string{"newer"}, look.Titles())
	assert.Equal(t, "Hello.\nFrom here on, all is well.", look.Things[0].Text)
}

const unclosed = "Subject: slow\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nThe flight\n"

func TestAMailThatPausesIsReadOnceWhole(t *testing.T) {
	const whole = unclosed + "is late.\n--b--\n"
	for _, cut := range []int{0, len("Subject: sl"), len(unclosed), len(unclosed + "is la")} {
		f := newFolder(t)
		synctest.Test(t, func(t *testing.T) {
			f.add("a.eml", whole[:cut])
			f.age("a.eml", 0)
			time.AfterFunc(100*time.Millisecond, func() { f.add("a.eml", whole[cut:]) })
			things := append(f.Look(t).Things, f.Look(t).Things...)
			require.Len(t, things, 1, cut)
			assert.Contains(t, things[0].Text, "is late", cut)
		})
	}
}

func TestAMailThatNeverClosesItsLastPartIsReadByTheFirstLook(t *testing.T) {
	f := newFolder(t)
	f.add("a.eml", unclosed)
	assert.Equal(t, []string{"slow"}, f.titles())
}

func TestAMailThatGrowsAfterItWasReadIsNotLost(t *testing.T) {
	f := newFolder(t)
	f.add("a.eml", mail("slow"))
	require.Len(t, f.titles(), 1)
	f.add("a.eml", "The flight is late.\n")
	things := f.Look(t).Things
	require.Len(t, things, 1)
	assert.Contains(t, things[0].Text, "is late")
}

func TestAFileOpenForWritingWaits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	f := newFolder(t)
	writer, err := os.Create(f.path("a.eml"))
	require.NoError(t, err)
	_, err = writer.WriteString(mail("slow"))
	require.NoError(t, err)
	assert.Empty(t, f.titles())
	require.NoError(t, writer.Close())
	assert.Equal(t, []string{"slow"}, f.titles())
}

func TestABadFileIsListedAndHoldsUpNothing(t *testing.T) {
	f := newFolder(t)
	f.add("bad.eml", "\x00\x01 no mail")
	f.add("empty.eml", "")
	f.add("good.eml", mail("good"))
	require.NoError(t, os.Symlink("loop.eml", f.path("loop.eml")))
	f.Advance(time.Minute)
	troubled := map[string]bool{}
	for _, thing := range f.Look(t).Things {
		troubled[thing.Title] = thing.Problem != ""
	}
	assert.Equal(t, map[string]bool{"bad.eml": true, "empty.eml": true, "loop.eml": true, "good": false}, troubled)
	assert.Empty(t, f.titles())

	require.NoError(t, os.RemoveAll(f.dir))
	_, err := f.Check(t.Context())
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestABacklogLetsNewMailPassAndSurvivesRenames(t *testing.T) {
	f := newFolder(t)
	for i := range 450 {
		f.add(fmt.Sprintf("cur/%03d:2,", i), mail(fmt.Sprint(i)))
	}
	f.age("cur", time.Minute)
	step := func() []string {
		page, err := f.Check(t.Context())
		require.NoError(t, err)
		return f.Apply(page).Titles()
	}
	first := step()
	f.add("cur/urgent", mail("urgent"))
	require.Equal(t, []string{"urgent"}, step())
	require.NoError(t, os.Rename(f.path("cur/449:2,"), f.path("cur/449:2,S")))
	assert.Len(t, append(first, f.titles()...), 450)
}

func BenchmarkBacklog(b *testing.B) {
	for _, files := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			f := newFolder(b)
			for i := range files {
				f.add(fmt.Sprint(i, ".eml"), mail(fmt.Sprint(i)))
			}
			for b.Loop() {
				require.Equal(b, files, len(f.Fork().Look(b).Things))
			}
		})
	}
}
