package digest

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/checkins/checkins/digest/internal/gate"
	"github.com/checkins/checkins/digest/internal/nearby"
	"github.com/checkins/checkins/internal/fence"
)

// shortlist is the few memories that a model is shown, within a budget of tokens.
type shortlist struct {
	book     book
	room     int
	taken    map[int]bool
	memories []known
}

func newShortlist(b book, budget int) *shortlist {
	return &shortlist{book: b, room: budget, taken: map[int]bool{}}
}

// add takes all the memories at the places or none, and reports whether they fitted.
func (s *shortlist) add(places ...int) bool {
	const perLine = 4
	places = slices.DeleteFunc(places, func(at int) bool {
		return s.taken[at] || utf8.RuneCountInString(s.book[at].Text) > maxShown
	})
	cost := 0
	for _, at := range places {
		cost += fence.Tokens(s.book[at].inContext()) + perLine
	}
	if cost > s.room {
		return false
	}
	s.room -= cost
	for _, at := range places {
		s.taken[at], s.memories = true, append(s.memories, s.book[at])
	}
	return true
}

// addRelated takes up to 15 memories that the person's words may bear on. "I moved" shares
// no word with "Lives in Porto", so the newest memories fill the places that are left.
func (s *shortlist) addRelated(index *nearby.Index, said []excerpt) {
	const most = 15
	if len(said) == 0 {
		return
	}
	for _, hit := range index.Search(gate.Widened(spoken(said)), most) {
		s.add(hit.At)
	}
	for at := len(s.book) - 1; at >= max(0, len(s.book)-most) && len(s.memories) < most; at-- {
		s.add(at)
	}
}

// examined says, by key, which memories there were when a model last answered, and whether
// each has had its turn. One that has not waits for a night on which a model is asked anyway.
type examined map[string]bool

// candidate is a memory that has not had its turn, with those most like it.
type candidate struct {
	places  []int
	changed bool
	score   float64
}

// addCandidates takes the memories most worth a model's look. It returns what will have been
// examined once the model answers, and whether a memory that changed is among those taken.
func (s *shortlist) addCandidates(index *nearby.Index, before examined) (after examined, news bool) {
	after = make(examined, len(s.book))
	var candidates []candidate
	for at, memory := range slices.Backward(s.book) {
		key := memory.key()
		done, old := before[key]
		if after[key] = true; done {
			continue
		}
		c := s.candidate(index, at)
		if c.changed = !old; c.changed || c.score > 0 {
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.rank(), a.rank()) })
	for _, c := range candidates {
		key := s.book[c.places[0]].key()
		if s.add(c.places...) {
			news = news || c.changed
		} else {
			after[key] = c.score == 0
		}
	}
	long := func(memory known) bool { return utf8.RuneCountInString(memory.Text) > gate.LongChars }
	return after, news && (len(s.memories) > 1 || slices.ContainsFunc(s.memories, long))
}

func (s *shortlist) candidate(index *nearby.Index, at int) candidate {
	c := candidate{places: []int{at}}
	if utf8.RuneCountInString(s.book[at].Text) > gate.LongChars {
		c.score = 0.5
	}
	for _, hit := range index.Neighbours(at, 3) {
		if sameKind(s.book[at], s.book[hit.At]) {
			c.places, c.score = append(c.places, hit.At), max(c.score, hit.Score)
		}
	}
	return c
}

func (c candidate) rank() float64 {
	if c.changed {
		return c.score + 2
	}
	return c.score
}
