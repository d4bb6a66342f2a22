package checkin

import (
	"slices"
	"sync"

	"github.com/checkins/checkins/internal/lexis"
)

// presence holds what this process's callers share about the owners they are working on.
// An entry lives only while someone uses it, so idle owners cost no memory.
type presence struct {
	mu     sync.Mutex
	owners map[string]*present
}

type present struct {
	users int
	// passing and observing are locks that a select can wait for.
	passing, observing chan struct{}
	// poked tells a running pass that its head has changed.
	poked chan struct{}
	// matcher is for the orders with these texts. Both belong to whoever holds observing.
	matcher *lexis.Matcher
	texts   []string

	mu       sync.Mutex
	arrivals []*arrival
	jobs     map[string]bool
}

func (p *presence) enter(owner string) (here *present, leave func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.owners == nil {
		p.owners = map[string]*present{}
	}
	if here = p.owners[owner]; here == nil {
		here = &present{passing: make(chan struct{}, 1), observing: make(chan struct{}, 1), poked: make(chan struct{}, 1)}
		p.owners[owner] = here
	}
	here.users++
	return here, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if here.users--; here.users == 0 {
			delete(p.owners, owner)
		}
	}
}

func (p *presence) poke(owner string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if here := p.owners[owner]; here != nil {
		signal(here.poked)
	}
}

// matcherFor keeps the matcher while observations stream in, since making one costs more than using it.
func (p *present) matcherFor(orderTexts []string) *lexis.Matcher {
	if p.matcher == nil || !slices.Equal(p.texts, orderTexts) {
		p.matcher, p.texts = lexis.NewMatcher(orderTexts), orderTexts
	}
	return p.matcher
}

// markJob sets whether a job is running here, and reports whether that changed anything.
func (p *present) markJob(name string, running bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.jobs == nil {
		p.jobs = map[string]bool{}
	}
	was := p.jobs[name]
	p.jobs[name] = running
	return was != running
}
