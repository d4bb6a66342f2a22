package main

import (
	"errors"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/examples/server/modelflag"
	"github.com/checkins/checkins/judge"
	"github.com/checkins/checkins/judge/words"
)

// chooseModels fills in the judges and the tiers. The check-in's model is the lite tier.
func (c config) chooseModels(opts *checkin.Options) (err error) {
	open := func(choice modelflag.Choice) judge.Priced {
		priced, failure := choice.Open(c.getenv)
		err = errors.Join(err, failure)
		return priced
	}
	opts.Models = judge.Tiers{Lite: open(c.model), Medium: open(c.medium), High: open(c.high)}
	if c.model.Name == modelflag.Words {
		opts.Judge = words.New()
	}
	if fallback := open(c.fallback); c.fallback.Name == modelflag.Words {
		opts.Fallback = words.New()
	} else if err == nil && fallback.Model != nil {
		opts.Fallback = judge.New(fallback.Model, fallback.Spec)
	}
	return err
}
