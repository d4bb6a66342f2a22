package git

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/btree"
)

// skewCommits is how far a walk goes on when it seems done, in case a clock was wrong. Git does the same.
const skewCommits = 5

// node is a commit met in a walk.
type node struct {
	stamp
	parents []string
	// order breaks ties between commits of the same second.
	order int
	// excluded says that it is behind one of the commits to leave out.
	excluded, visited bool
}

// walk goes through history newest first, from wanted and excluded commits at once, so that
// it can stop soon after they meet. Go-git's own walks read all that is behind the excluded ones.
type walk struct {
	repo  *repository
	nodes map[string]*node
	queue *btree.BTreeG[*node]
	// wanted counts the queued commits that are not excluded.
	wanted int
}

// history lists the commits behind to and not behind from, newest first, back to since if that is set.
func (r *repository) history(ctx context.Context, from, to []string, since time.Time) ([]stamp, error) {
	const degree = 8
	w := walk{repo: r, nodes: map[string]*node{}, queue: btree.NewG(degree, func(a, b *node) bool {
		return cmp.Or(b.committed.Compare(a.committed), a.order-b.order) < 0
	})}
	if err := cmp.Or(w.add(to, false), w.add(from, true)); err != nil {
		return nil, err
	}
	found, err := w.run(ctx, since.Truncate(time.Second))
	var stamps []stamp
	for _, n := range found {
		if !n.excluded {
			stamps = append(stamps, n.stamp)
		}
	}
	return stamps, err
}

// run returns the commits that were wanted when it came to them. Some may have been excluded since.
func (w *walk) run(ctx context.Context, since time.Time) (found []*node, err error) {
	var oldest time.Time
	for spare := skewCommits; spare > 0 && w.queue.Len() > 0; spare-- {
		n, _ := w.queue.DeleteMin()
		n.visited = true
		if w.wanted > 0 || len(found) > 0 && !n.committed.Before(oldest) {
			spare = skewCommits + 1
		}
		if !n.excluded {
			w.wanted--
			if n.committed.Before(since) {
				continue
			}
			if found = append(found, n); len(found) == 1 || n.committed.Before(oldest) {
				oldest = n.committed
			}
		}
		if err := cmp.Or(ctx.Err(), w.add(n.parents, n.excluded)); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// add queues the commits not met before, and passes an exclusion on to what is behind those visited.
func (w *walk) add(hashes []string, excluded bool) error {
	for pending := slices.Clone(hashes); len(pending) > 0; pending = pending[1:] {
		n, err := w.node(pending[0])
		switch {
		case excluded && isMissing(err):
		case err != nil:
			return err
		case excluded && !n.excluded:
			n.excluded = true
			if n.visited {
				pending = append(pending, n.parents...)
			} else {
				w.wanted--
			}
		}
	}
	return nil
}

// node reads and queues a commit the first time that it is met.
func (w *walk) node(hash string) (*node, error) {
	if n := w.nodes[hash]; n != nil {
		return n, nil
	}
	c, err := w.repo.read(hash)
	if err != nil {
		return nil, err
	}
	n := &node{stamp: stampOf(c), order: len(w.nodes)}
	if tagged := w.nodes[n.hash]; tagged != nil {
		return tagged, nil
	}
	for _, parent := range c.ParentHashes {
		n.parents = append(n.parents, parent.String())
	}
	w.nodes[n.hash] = n
	w.queue.ReplaceOrInsert(n)
	w.wanted++
	return n, nil
}
