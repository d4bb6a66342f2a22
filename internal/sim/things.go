package sim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/sources"
)

// decisive is the word that makes a text a match. The model picks only the part that holds it.
const decisive = "decisive"

// thing is something that arrived. Its tag is its sender.
type thing struct {
	sources.Thing
	// order is the one that it matches, if any, and owed says that it was in force when the thing arrived.
	order *order
	owed  bool
	// poison makes the model talk rubbish, as long as the storm lasts.
	poison bool

	// takenIn says that an engine has answered for it: by reading past it, or by accepting it as an observation.
	takenIn bool
	// skipped says that its source passed it over as older than the watch.
	skipped bool
	// asked counts the questions that it was in. withoutOrder says that one lacked its order, and tripped that one failed.
	asked                 int
	withoutOrder, tripped bool
	// audited says that a calm has ended since it arrived.
	audited bool
}

// receive makes something arrive for the person.
func (p *person) receive() {
	switch d := p.script; {
	case p.Floods && d.oneIn(p.Events/3):
		p.flood()
	case d.oneIn(8):
		p.observe(p.newThing(d.oneIn(2)))
	default:
		for range pick(d, 1, 1, 1, 2, 3, 9) {
			p.mail(p.vary(p.newThing(!d.oneIn(3))))
		}
		if d.oneIn(2) {
			_ = p.request("wake", func(ctx context.Context, _ *node, me *checkin.Owner) error { return me.Wake(ctx) })
		}
	}
}

func (p *person) newThing(match bool) *thing {
	tag, d := p.newTag(), p.script
	t := &thing{Thing: sources.Thing{ID: tag, Kind: sources.KindMail, From: tag, Title: "Roses", Text: "Prune them.", At: time.Now()}}
	if match {
		t.order = pick(d, p.orders...)
		t.Title = pick(d, "Your "+t.order.topic, "An update")
		t.Text = fmt.Sprintf("The %s sum is $%d.", decisive, 100+p.tags)
	}
	defer p.lock()()
	t.owed = match && t.order.on && p.present().settings.On
	p.tagged[tag], p.things = t, append(p.things, t)
	return t
}

// vary makes some things awkward. Nobody else has seen the thing yet.
func (p *person) vary(t *thing) *thing {
	defer p.lock()()
	switch d := p.script; d.IntN(40) {
	case 0:
		t.poison = !p.Fair
	case 1:
		t.Text = strings.Repeat("Nothing much is new here. ", 400) + t.Text
	case 2, 3:
		t.Kind, t.StartsAt = sources.KindEvent, time.Now().Add(d.between(time.Minute, 3*time.Hour))
	case 4, 5, 6:
		t.Fingerprint = "both/" + t.ID
	case 7, 8, 9:
		t.Topics = []string{"thread"}
	}
	// The next mail of a thread often only reminds of the last.
	if last := p.things[max(len(p.things)-2, 0)]; last != t && last.order != nil && len(last.Topics) > 0 && p.script.oneIn(2) {
		t.order, t.Title, t.Text, t.Topics = last.order, last.Title, last.Text, last.Topics
		t.owed = t.order.on && p.present().settings.On
	}
	return t
}

// mail puts a thing into a mailbox, or into all of them when it has a fingerprint.
func (p *person) mail(t *thing) {
	chosen := pick(p.script, p.boxes...)
	defer p.lock()()
	for _, box := range p.boxes {
		if box == chosen || t.Fingerprint != "" {
			box.things = append(box.things, t)
		}
	}
	if t.order != nil {
		p.note("match", t.ID, chosen.name, t.order.tag)
	}
}

func (p *person) flood() {
	p.locked(func() { p.note("flood", p.id) })
	for range 310 * len(p.boxes) / 2 {
		p.mail(p.newThing(p.script.oneIn(20)))
		p.mail(p.newThing(false))
	}
}

func (p *person) observe(t *thing) {
	payload, err := json.Marshal(map[string]string{"from": t.From, "title": t.Title, "text": t.Text})
	p.must(err)
	accepted := false
	p.insist("observation", func(ctx context.Context, _ *node, me *checkin.Owner) error {
		_, err := me.Observe(ctx, checkin.Observation{Source: "hook", Payload: payload})
		if accepted = err == nil || errors.Is(err, checkin.ErrDuplicate); accepted || errors.Is(err, checkin.ErrQueueFull) {
			return nil
		}
		return err
	})
	defer p.lock()()
	t.takenIn, t.owed = accepted, t.owed && accepted
	p.note("observed", t.ID, accepted)
}
