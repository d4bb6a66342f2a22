package folder

import (
	"errors"
	"path"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/sourcekit"
	"github.com/checkins/checkins/sources"
)

// origin returns the key of a note's earlier version: its own, that of a missing note
// with the same content or else the same name, or none.
func (c *comparison) origin(key string, n note) string {
	if _, ok := c.known[key]; ok {
		return key
	}
	for _, candidates := range [][]string{c.byDigest[n.digest], c.byBase[baseKey(n.path)]} {
		for _, from := range candidates {
			if c.missing[from] {
				c.forget(from)
				return from
			}
		}
	}
	return ""
}

func baseKey(name string) string { return ids.Hash(path.Base(name))[:12] }

func (c *comparison) forget(key string) {
	delete(c.missing, key)
	c.page.Delete = append(c.page.Delete, entryPrefix+key, textPrefix+key)
}

// noteMissing marks the notes that have just gone, and forgets those long gone.
func (c *comparison) noteMissing() error {
	for key := range c.missing {
		e := c.known[key]
		if e.Gone.IsZero() {
			e.Gone = c.req.Now
			if err := sourcekit.Put(&c.page, entryPrefix+key, e); err != nil {
				return err
			}
		}
		if until := e.Gone.Add(sources.SeenFor); !c.req.Now.Before(until) {
			c.forget(key)
		} else if c.sweep.IsZero() || until.Before(c.sweep) {
			c.sweep = until
		}
	}
	return nil
}

// takeUnreadable lists a note's problem once for each save, and keeps its last text.
// Unless it is too large, the note is tried again at each check.
func (c *comparison) takeUnreadable(key string, n note) error {
	e := c.known[key]
	retry := !errors.Is(n.err, errTooLarge)
	c.lookAgain = c.lookAgain || retry
	problem := n.thing("")
	if e.Problem == problem.ID {
		return nil
	}
	if !n.saved.Before(c.since) {
		c.page.Things = append(c.page.Things, problem)
	}
	e.Size, e.Saved, e.Unsure, e.Problem = n.size, n.saved.UnixNano(), retry, problem.ID
	return sourcekit.Put(&c.page, entryPrefix+key, e)
}
