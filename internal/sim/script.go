package sim

import (
	"slices"
	"testing/synctest"
	"time"
)

const (
	// A calm lasts until nothing is left to do, or else for longestCalm. That is enough for the last
	// process to come back, a night, a back-off, a look and a summary.
	longestCalm = 4 * day
	calmStep    = time.Hour
)

// storm deals mail, the people's changes of mind and faults, some close together and some far apart.
func (w *world) storm() {
	w.locked(func() { w.stormSince = time.Now() })
	for _, p := range w.people {
		p.setLimit(pick(w.script, ample, ample, ample, 0.01, 0.03))
	}
	d := w.script
	if !w.Fair && d.oneIn(3) {
		w.locked(func() { w.troubles[siteStore] = outage{flaky, time.Now().Add(w.Storm)} })
	}
	for range w.Events {
		if d.oneIn(2) {
			time.Sleep(d.between(0, 3*time.Second))
		} else {
			time.Sleep(d.between(0, 4*w.Storm/time.Duration(w.Events)))
		}
		switch p, roll := pick(d, w.people...), d.IntN(100); {
		case roll < 48:
			p.receive()
		case roll < 68:
			p.act()
		case !w.Fair:
			w.fault(p)
		}
	}
}

// calm mends everything, and gives the engines time to finish.
func (w *world) calm() {
	w.locked(func() {
		w.note("calm")
		w.stormSince = time.Time{}
		clear(w.troubles)
		w.setClock(0)
	})
	for _, p := range w.people {
		p.setLimit(ample)
	}
	for end := time.Now().Add(longestCalm); time.Now().Before(end); {
		time.Sleep(calmStep)
		synctest.Wait()
		if !slices.ContainsFunc(w.people, (*person).unfinished) {
			return
		}
	}
}
