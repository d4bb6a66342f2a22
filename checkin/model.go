package checkin

import (
	"context"
	"time"

	"github.com/checkins/checkins/checkin/internal/hostcall"
	"github.com/checkins/checkins/checkin/internal/ledger"
	"github.com/checkins/checkins/checkin/spend"
	"github.com/checkins/checkins/internal/errtext"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/process"
)

// askTimeout bounds a call whose context has no earlier deadline.
const askTimeout = 10 * time.Minute

// Model is the model that a process key routes to for this person, or [ErrNoModel].
func (o *Owner) Model(ctx context.Context, key process.Key) (judge.Priced, error) {
	v, err := o.settingsView(ctx)
	if err != nil {
		return judge.Priced{}, err
	}
	model, ok := v.model(key)
	if !ok {
		return judge.Priced{}, ErrNoModel
	}
	return model, nil
}

// Ask makes one call to the model that the prompt's key routes to, approved before and
// recorded after under that key. A refusal by the spender, such as a [*spend.LimitError],
// comes back as the error, and no call is made.
func (o *Owner) Ask(ctx context.Context, prompt judge.Prompt) (judge.Reply, error) {
	model, err := o.Model(ctx, prompt.Key)
	if err != nil {
		return judge.Reply{}, err
	}
	return o.AskModel(ctx, model, prompt)
}

// AskModel is [Owner.Ask] with a model of the caller's choosing.
func (o *Owner) AskModel(ctx context.Context, model judge.Priced, prompt judge.Prompt) (judge.Reply, error) {
	if prompt.Key == "" {
		return judge.Reply{}, ledger.Invalid("a prompt needs a process key")
	}
	if err := model.Validate(); err != nil {
		return judge.Reply{}, err
	}
	now, err := o.Now(ctx)
	if err != nil {
		return judge.Reply{}, err
	}
	request := spend.Request{
		Key: prompt.Key, Worst: model.Worst(prompt), At: now,
		Reactive: o.engine.opts.Keys.Info(prompt.Key, nil).Reactive, Subscription: model.Spec.Subscription,
	}
	type result struct {
		reply judge.Reply
		cost  judge.USD
	}
	var r result
	_, err = o.env.Pay(ctx, request, 0, func() (_ ledger.Bill, err error) {
		r, err = hostcall.Timeout(ctx, askTimeout, func(ctx context.Context) (r result, err error) {
			r.reply, r.cost, err = model.Call(ctx, prompt)
			return r, err
		})
		return ledger.Bill{Cost: r.cost, Usage: r.reply.Usage}, err
	})
	return r.reply, err
}

// ProcessKeys lists each kind of work with the tier that it has for this person.
func (o *Owner) ProcessKeys(ctx context.Context) ([]process.Info, error) {
	config, err := o.env.LoadSettings(ctx)
	return o.engine.opts.Keys.All(config.Tiers), err
}

// maxTiers bounds the config, since any custom key can be given a tier.
const maxTiers = 200

// SetTier routes a kind of work to a tier. A fixed or locked key is refused with [process.ErrFixed].
func (o *Owner) SetTier(ctx context.Context, key process.Key, tier process.Tier) (info process.Info, err error) {
	keys := o.engine.opts.Keys
	if err := keys.CheckOverride(key, tier); err != nil {
		return info, errtext.Of(ErrInvalid, err)
	}
	err = o.configure(ctx, func(c *ledger.Config) error {
		if c.Tiers == nil {
			c.Tiers = process.Overrides{}
		}
		c.Tiers[key] = tier
		if tier == keys.Info(key, nil).Tier {
			delete(c.Tiers, key)
		}
		if len(c.Tiers) > maxTiers {
			return ledger.Invalid("at most %d keys can have a tier of their own", maxTiers)
		}
		info = keys.Info(key, c.Tiers)
		return nil
	})
	return info, err
}
