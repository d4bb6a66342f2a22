package imap

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
)

const (
	// A word that more than maxHits messages hold does not single anything out.
	maxHits = 100
	// maxAhead is the most messages of a folder that can be given a place before the rest.
	maxAhead = 300
	// searchTime is all that one Check spends on searching.
	searchTime = 20 * time.Second
)

// likely returns those of a folder's messages that hold the words, the rarest word first. It only
// changes the order of reading, so a failure is no more than a search without hits. It has a
// connection of its own, because only hanging up ends a slow search.
func (s *Source) likely(ctx context.Context, f folder, among imap.UIDSet, words []string) []imap.UID {
	if len(words) == 0 {
		return nil
	}
	var hits [][]imap.UID
	_ = s.connect(ctx, nil, func(c session) error {
		singlesOut := func(criteria imap.SearchCriteria) bool {
			criteria.UID = []imap.UIDSet{among}
			found, err := c.UIDSearch(&criteria, nil).Wait()
			if err != nil || len(found.AllUIDs()) > maxHits {
				return false
			}
			hits = append(hits, found.AllUIDs())
			return true
		}
		if err := c.open(f); err != nil || singlesOut(anyOf(words)) {
			return err
		}
		// The backlog itself holds one of the words, so each is tried alone.
		for word := range slices.Chunk(words, 1) {
			singlesOut(anyOf(word))
		}
		return nil
	})
	slices.SortStableFunc(hits, func(a, b []imap.UID) int { return cmp.Compare(len(a), len(b)) })
	return slices.Concat(hits...)
}

// anyOf is a balanced tree, as servers limit how deep a search may nest.
func anyOf(words []string) imap.SearchCriteria {
	if len(words) == 1 {
		return imap.SearchCriteria{Text: words}
	}
	half := len(words) / 2
	return imap.SearchCriteria{Or: [][2]imap.SearchCriteria{{anyOf(words[:half]), anyOf(words[half:])}}}
}

// putAhead gives a place to those of the messages that wait.
func (p *position) putAhead(uids []imap.UID) {
	p.Ahead = append(slices.DeleteFunc(uids, func(uid imap.UID) bool { return !p.Waiting.Contains(uid) }), p.Ahead...)
	p.Ahead = p.Ahead[:min(len(p.Ahead), maxAhead)]
}

// next picks up to n of the waiting messages: those ahead for at most half of them, then the newest.
func (p position) next(n int) []imap.UID {
	ahead := p.Ahead[:min(len(p.Ahead), n/2)]
	picked := imap.UIDSetNum(ahead...)
	waiting, _ := p.Waiting.Nums()
	picked.AddNum(waiting[max(len(waiting)-n+len(ahead), 0):]...)
	uids, _ := picked.Nums()
	return uids
}

// drop takes out the messages that are dealt with.
func (p *position) drop(done map[imap.UID]bool) {
	waiting, _ := p.Waiting.Nums()
	p.Waiting = imap.UIDSetNum(slices.DeleteFunc(waiting, func(uid imap.UID) bool { return done[uid] })...)
	p.Ahead = slices.DeleteFunc(p.Ahead, func(uid imap.UID) bool { return done[uid] })
}
