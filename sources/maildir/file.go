package maildir

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/internal/mailkit"
)

// settleTime is the pause after which a writer has probably finished.
const settleTime = 10 * time.Second

// stallTime is how long after its last write a file that is open for writing is taken as it is,
// if it looks whole. If it does not, it waits on, and is reported.
const stallTime = 10 * time.Minute

// pauseTime is how long a writer that closes the file between pieces is given to go on.
const pauseTime = 500 * time.Millisecond

var errNotAFile = errors.New("not a file")

// mailFile is an open file, with its size and time as they were on opening.
type mailFile struct {
	*os.File
	path string
	stat
}

func openMail(dir, path string, own bool) (*mailFile, error) {
	opened, err := os.Open(filepath.Join(dir, path))
	if err != nil {
		return nil, err
	}
	info, err := opened.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotAFile
		// A folder is opened only because it could not be listed, which may still be so.
		if _, listErr := opened.ReadDir(1); info.IsDir() && listErr != nil && !errors.Is(listErr, io.EOF) {
			err = listErr
		}
	}
	if err != nil {
		opened.Close()
		return nil, err
	}
	f := &mailFile{File: opened, path: path, stat: statOf(info.Name(), info, own, formatAt(dir, path))}
	if f.format == perhaps && isEnvelope(trimLeading(f.slice(0, 1024))) {
		f.format = mailbox
	}
	return f, nil
}

// slice returns what there is of n bytes at offset.
func (f *mailFile) slice(offset, n int64) []byte {
	offset = max(offset, 0)
	data := make([]byte, min(n, f.size-offset))
	read, _ := f.ReadAt(data, offset)
	return data[:read]
}

// readWhole reads the file as one mail. isMail is false for some other file that lies in the folder.
func (f *mailFile) readWhole(parse mailkit.Parser) (thing sources.Thing, isMail bool, err error) {
	thing, err = parse(io.NewSectionReader(f, 0, f.size))
	thing = f.identify(thing, f.size)
	return thing, f.format != perhaps || thing.Problem == "" && strings.Contains(thing.From, "@"), err
}

// identify gives a mail an ID that starts with its file's name. position tells apart the unreadable mails of one name.
func (f *mailFile) identify(thing sources.Thing, position int64) sources.Thing {
	name, _ := cutFlags(filepath.Base(f.path))
	name = strings.ToValidUTF8(name, "?")
	identity := thing.Fingerprint
	if identity == "" {
		identity = f.path + strconv.FormatInt(position, 10)
	}
	thing.ID = name + "#" + ids.Hash(identity)
	if thing.Problem != "" && thing.Title == "" {
		thing.Title = name
	}
	if f.own {
		return mailkit.Own(thing)
	}
	return thing
}

func unreadable(path string, err error) sources.Thing {
	name := strings.ToValidUTF8(path, "?")
	return sources.Thing{ID: name, Kind: sources.KindMail, Title: name, Problem: "it could not be opened: " + cause(err).Error()}
}

func (f *mailFile) age(now time.Time) time.Duration { return now.Sub(f.modified()).Abs() }

// looksUnfinished spots a mail that is empty, or stops in the middle of a line or before its last part ends.
func (f *mailFile) looksUnfinished(thing sources.Thing) bool {
	if !bytes.ContainsAny(f.slice(f.size-1, 1), "\r\n") {
		return true
	}
	if thing.Problem != "" || thing.Cut {
		return false
	}
	const reach = 16 << 10
	head := f.slice(0, reach)
	_, rest, isMultipart := bytes.Cut(head[:max(headerEnd(head), 0)], []byte("boundary="))
	if !isMultipart {
		return false
	}
	boundary := bytes.TrimPrefix(rest, []byte(`"`))
	if i := bytes.IndexAny(boundary, "\";\r\n"); i >= 0 {
		boundary = boundary[:i]
	}
	return !bytes.Contains(f.slice(f.size-reach, reach), []byte(string(boundary)+"--"))
}

// resumes waits a moment on a file that has just stopped and looks unfinished, and reports whether it grew.
// Such a file is often all there is, so it cannot be left for a later look.
func (f *mailFile) resumes(ctx context.Context, thing sources.Thing) bool {
	if age := time.Since(f.modified()); age >= 0 && age < pauseTime && f.looksUnfinished(thing) {
		select {
		case <-time.After(pauseTime - age):
		case <-ctx.Done():
		}
	}
	return f.hasGrown()
}

func (f *mailFile) hasGrown() bool {
	info, err := f.Stat()
	return err == nil && info.Size() != f.size
}

// headerEnd returns the place of the first blank line, or -1.
func headerEnd(head []byte) int {
	offset := 0
	for line := range bytes.Lines(head) {
		if offset > 0 && isBlank(line) {
			return offset
		}
		offset += len(line)
	}
	return -1
}

func isBlank(line []byte) bool { return string(line) == "\n" || string(line) == "\r\n" }
