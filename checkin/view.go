package checkin

import (
	"context"
	"fmt"
	"time"

	"github.com/checkins/checkins/checkin/internal/hostcall"
	"github.com/checkins/checkins/checkin/internal/intake"
	"github.com/checkins/checkins/checkin/internal/ledger"
	"github.com/checkins/checkins/checkin/internal/outbox"
	"github.com/checkins/checkins/checkin/internal/triage"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

// recallTimeout bounds the host's Recall, which holds up the first question.
const recallTimeout = 2 * time.Second

type (
	intakeState = intake.State
	triageState = triage.State
	outboxState = outbox.State
)

// state is the one record that a pass owns. Each stage reads and writes only its own part.
type state struct {
	ledger.Shared
	intakeState
	triageState
	outboxState
	// Schedule digests the jobs and the zone that the jobs' due times were worked out for.
	Schedule string `json:"schedule,omitempty"`
	// Unreachable counts the passes in a row for which the host's Connect failed.
	Unreachable int `json:"unreachable,omitempty"`
}

// view is where an owner stands, together with what the host has connected for them.
type view struct {
	*ledger.View
	owner  *Owner
	state  *state
	person Person
}

// load leaves the person unconnected.
func (o *Owner) load(ctx context.Context) (*view, error) {
	v := &view{View: &ledger.View{Env: o.env}, owner: o, state: &state{}}
	var err error
	v.Head, err = o.env.LoadHead(ctx, v.state)
	return v, err
}

func (o *Owner) view(ctx context.Context) (*view, error) {
	v, err := o.load(ctx)
	if err != nil {
		return nil, err
	}
	return v, v.connect(ctx)
}

// settingsView has no orders and no state, which is enough for the person's clock and models.
func (o *Owner) settingsView(ctx context.Context) (*view, error) {
	config, err := o.env.LoadSettings(ctx)
	if err != nil {
		return nil, err
	}
	v := &view{View: &ledger.View{Env: o.env, Head: ledger.Head{Config: config}}, owner: o}
	return v, v.connect(ctx)
}

func (v *view) connect(ctx context.Context) (err error) {
	v.person, err = v.owner.connect(ctx)
	v.Connections = ledger.Connections{HostZone: v.person.Zone, Sources: v.person.Sources, Tellers: v.person.Tellers, Labels: v.person.Labels, Manual: v.person.Paused}
	return err
}

// now is on the person's clock.
func (v *view) now() time.Time { return v.Local(v.Now()) }

// model is the one that a kind of work routes to.
func (v *view) model(key process.Key) (judge.Priced, bool) {
	opts := &v.owner.engine.opts
	tier := opts.Keys.Info(key, v.Config.Tiers).Tier
	if model, ok := v.person.Models.For(tier); ok {
		return model, true
	}
	return opts.Models.For(tier)
}

// judges returns the first judge and the fallback. Either may be nil.
func (v *view) judges() (first, fallback judge.Judge) {
	opts := &v.owner.engine.opts
	first, fallback = v.person.Judge, v.person.Fallback
	if fallback == nil {
		fallback = opts.Fallback
	}
	if _, ownModels := v.person.Models.For(process.Lite); first == nil && !ownModels {
		first = opts.Judge
	}
	if model, ok := v.model(process.CheckIn); first == nil && ok {
		first = judge.New(model.Model, model.Spec)
	}
	return first, fallback
}

// asker asks about the given orders, or else the person's own.
func (v *view) asker(ctx context.Context, about ...string) *triage.Asker {
	return &triage.Asker{View: v.View, Ctx: ctx, Timeout: v.owner.engine.opts.QuestionTimeout, Person: func(ctx context.Context) judge.Person {
		if len(about) == 0 {
			about = v.Config.Orders.Watching().Texts()
		}
		return judge.Person{About: v.Config.Settings.About, Addresses: v.person.addresses(), Known: v.owner.recall(ctx, about)}
	}}
}

// recall does without the memories if they cannot be had: a poorer question is better than none.
func (o *Owner) recall(ctx context.Context, orderTexts []string) []string {
	recall := o.engine.opts.Recall
	if recall == nil {
		return nil
	}
	known, err := hostcall.Timeout(ctx, recallTimeout, func(ctx context.Context) ([]string, error) { return recall(ctx, o, orderTexts) })
	if err != nil {
		o.emit(Event{Kind: EventFailure, Err: fmt.Errorf("recalling memories for the judge: %w", err)})
		return nil
	}
	return known
}
