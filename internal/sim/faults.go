package sim

import "time"

// The places that can be in trouble, beside each person's mailboxes and channels.
const (
	siteStore    = "store"
	siteModel    = "model"
	siteFallback = "fallback"
	siteAccounts = "accounts"
)

// trouble is what is wrong with a place.
type trouble string

const (
	fine trouble = ""
	down trouble = "down"
	// flaky fails some calls, also after they took effect.
	flaky     trouble = "flaky"
	slow      trouble = "slow"
	hanging   trouble = "hanging"
	throttled trouble = "throttled"
	// lockedOut is a source that is signed out, a dead key or a channel that is gone.
	lockedOut trouble = "locked out"
	// refusing rejects each prompt or notice.
	refusing trouble = "refusing"
	rubbish  trouble = "rubbish"
	// miscounting picks things that do not exist.
	miscounting trouble = "miscounting"
)

type outage struct {
	trouble trouble
	until   time.Time
}

// trouble needs the lock.
func (w *world) trouble(site string) trouble {
	if o := w.troubles[site]; time.Now().Before(o.until) {
		return o.trouble
	}
	return fine
}

func (w *world) afflict(kind, site string, most time.Duration, choices ...trouble) {
	trouble, length := pick(w.script, choices...), w.script.spell(most)
	w.troubles[site] = outage{trouble, time.Now().Add(length)}
	w.note(kind+" "+string(trouble), site, length)
}

// fault makes something go wrong, for p or for everyone.
func (w *world) fault(p *person) {
	defer w.lock()()
	d := w.script
	switch d.IntN(12) {
	case 0, 1, 2:
		w.afflict(siteStore, siteStore, min(w.Storm, 12*time.Hour), flaky, flaky, flaky, slow)
	case 3:
		if d.oneIn(2) {
			w.afflict(siteStore, siteStore, 10*time.Minute, down)
		} else {
			w.afflict(siteAccounts, p.site(siteAccounts), w.Storm, down)
		}
	case 4, 5:
		w.afflict(siteModel, pick(d, siteModel, siteModel, siteFallback), w.Storm, down, flaky, slow, hanging, throttled, lockedOut, refusing, rubbish, miscounting)
	case 6:
		w.afflict("source", pick(d, p.boxes...).site(), w.Storm, down, flaky, slow, hanging, throttled, lockedOut)
	case 7, 8:
		w.afflict("channel", pick(d, p.channels...).site(), 2*w.Storm, down, down, flaky, slow, hanging, throttled, lockedOut, refusing)
	case 9, 10:
		w.upsetProcess(d.IntN(len(w.nodes)), d.IntN(3), d.spell(w.Storm/4))
	default:
		w.setClock(pick[time.Duration](d, 0, 1, -1) * d.spell(2*day))
	}
}

func (w *world) upsetProcess(slot, how int, length time.Duration) {
	switch n := w.nodes[slot]; {
	case n == nil || n.dead:
	case how == 0:
		n.crash(length)
	case how == 1:
		n.stall(length) // A laptop's lid is closed.
	default:
		w.note("shutdown", length)
		n.downtime = length
		n.cancel()
	}
}

// setClock makes the engines' wall clock wrong by skew, and needs the lock.
func (w *world) setClock(skew time.Duration) {
	switch old := time.Duration(w.skew.Swap(int64(skew))); {
	case skew == old:
		return
	case skew > old:
		w.note("clock forward", skew)
	default:
		w.note("clock back", skew)
	}
	w.jumped = time.Now()
	w.jumps++
	for _, p := range w.people {
		now := p.present()
		now.from, now.skew = time.Now(), skew
		p.history = append(p.history, now)
	}
	w.poke()
}

// clockWrongSince needs the lock.
func (w *world) clockWrongSince(t time.Time) bool { return w.skew.Load() != 0 || !w.jumped.Before(t) }
