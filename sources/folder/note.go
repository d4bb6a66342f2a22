package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/linediff"
	"github.com/checkins/checkins/sources"
)

const maxBytes = 4 << 20

var (
	errTooLarge = fmt.Errorf("it is larger than %d MiB", maxBytes>>20)
	errNotText  = errors.New("it is not text in UTF-8, nor in UTF-16 with a byte order mark")
)

// note is a file that was read, or failed to be.
type note struct {
	file
	digest, text string
	// tick tells apart saves that share one modification time.
	tick int
}

func read(dir string, f file) note {
	n := note{file: f}
	if n.err == nil {
		n.err = n.load(dir)
	}
	return n
}

func (n *note) load(dir string) error {
	// OpenInRoot keeps a link that replaced the note from leading out of the folder.
	r, err := os.OpenInRoot(dir, filepath.FromSlash(n.path))
	if err != nil {
		return err
	}
	defer r.Close()
	content, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return err
	}
	if len(content) > maxBytes {
		return errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if bytes.Count(text, []byte{0}) > len(text)/10 {
		return errNotText
	}
	n.digest, n.text = sources.Digest(content), string(text)
	return err
}

// whole is the text of a note that has no earlier version, or nothing if the note is blank.
func (n note) whole(lead string) string {
	if strings.TrimSpace(n.text) == "" {
		return ""
	}
	return lead + "\n" + linediff.Plain(n.text)
}

func (n note) thing(text string) sources.Thing {
	name := strings.ToValidUTF8(n.path, "\uFFFD")
	thing := sources.Thing{
		ID:   ids.Hash(n.path, n.digest, strconv.FormatInt(n.saved.UnixNano(), 10), strconv.Itoa(n.tick)),
		Kind: sources.KindNote, Title: name, Text: text, At: n.saved, Resource: name, Digest: n.digest,
	}
	if n.err == nil {
		return thing
	}
	cause := n.err
	if failed, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = failed.Err
	}
	thing.Problem = "could not be read: " + cause.Error()
	if n.unlisted {
		thing.ID = ids.Hash(n.path, thing.Problem)
	}
	return thing
}

// misencoded lists a note that was judged with some of its letters missing.
func (n note) misencoded(at time.Time) sources.Thing {
	return sources.Thing{
		ID: ids.Hash(n.path, "encoding"), Kind: sources.KindNote, Title: n.thing("").Title, At: at,
		Problem: "some of its letters are not saved as UTF-8, so it was checked without them",
	}
}
