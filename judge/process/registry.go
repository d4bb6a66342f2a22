package process

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

var (
	// ErrFixed says that a key is fixed or locked, so its tier cannot be chosen.
	ErrFixed = errors.New("the tier cannot be changed")
	// ErrInvalid says that a key or a tier is malformed.
	ErrInvalid = errors.New("invalid process setting")
)

// Info says how one kind of work is routed.
type Info struct {
	Key  Key  `json:"key"`
	Tier Tier `json:"tier"`
	// Configurable lets the person choose the tier. Without it the key is fixed.
	Configurable bool `json:"configurable"`
	// Locked keeps even the host from changing the tier.
	Locked bool `json:"locked"`
	// Reactive work answers a waiting person, and is not held by the limit on
	// unattended spending. All other work is autonomous.
	Reactive bool `json:"reactive"`
	// Tools are those that the host allows for this work.
	Tools []string `json:"tools,omitempty"`
}

// Overrides are the tiers that a person chose. One that is not allowed has no effect.
type Overrides map[Key]Tier

// Registry is an immutable table of keys. A nil *Registry is the built-in one.
type Registry struct {
	infos []Info
}

// NewRegistry adds a host's keys, at [Medium] unless they name a tier, to the built-in ones.
// An entry for a built-in key gives it Tools and, if set, another Tier; its flags stay.
func NewRegistry(extra ...Info) (*Registry, error) {
	r := &Registry{infos: slices.Clone(builtIn)}
	for i, info := range extra {
		if slices.ContainsFunc(extra[:i], func(earlier Info) bool { return earlier.Key == info.Key }) {
			return nil, fmt.Errorf("%w: %s is given twice", ErrInvalid, info.Key)
		}
		if err := r.add(info); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Registry) add(info Info) error {
	info.Tools = slices.Clone(info.Tools)
	info.Tier = cmp.Or(info.Tier, r.Info(info.Key, nil).Tier)
	if err := cmp.Or(info.Key.check(), info.Tier.check()); err != nil {
		return err
	}
	switch i := r.index(info.Key); {
	case i < 0 && info.Locked && info.Configurable:
		return fmt.Errorf("%w: %s cannot be both locked and configurable", ErrInvalid, info.Key)
	case i < 0:
		r.infos = append(r.infos, info)
	case r.infos[i].Locked && r.infos[i].Tier != info.Tier:
		return r.infos[i].refusal()
	default:
		r.infos[i].Tier, r.infos[i].Tools = info.Tier, info.Tools
	}
	return nil
}

// Info routes a key. An unknown or custom key is at [Medium], configurable and autonomous.
func (r *Registry) Info(key Key, overrides Overrides) Info {
	info := Info{Key: key, Tier: Medium, Configurable: true}
	if i := r.index(key); i >= 0 {
		info = r.table()[i]
		info.Tools = slices.Clone(info.Tools)
	}
	if tier, chosen := overrides[key]; chosen && info.Configurable && tier.check() == nil {
		info.Tier = tier
	}
	return info
}

// All lists the known keys, then any others that have an override.
func (r *Registry) All(overrides Overrides) []Info {
	var all []Info
	for _, info := range r.table() {
		all = append(all, r.Info(info.Key, overrides))
	}
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		if r.index(key) < 0 {
			all = append(all, r.Info(key, overrides))
		}
	}
	return all
}

// CheckOverride says why a person may not route key to tier: [ErrInvalid] or [ErrFixed].
func (r *Registry) CheckOverride(key Key, tier Tier) error {
	if err := cmp.Or(key.check(), tier.check()); err != nil {
		return err
	}
	if info := r.Info(key, nil); !info.Configurable {
		return info.refusal()
	}
	return nil
}

func (i Info) refusal() error {
	if i.Locked {
		return fmt.Errorf("%w: %s is locked at %s", ErrFixed, i.Key, i.Tier)
	}
	return fmt.Errorf("%w: %s is fixed at %s", ErrFixed, i.Key, i.Tier)
}

func (r *Registry) table() []Info {
	if r == nil || r.infos == nil {
		return builtIn
	}
	return r.infos
}

func (r *Registry) index(key Key) int {
	return slices.IndexFunc(r.table(), func(info Info) bool { return info.Key == key })
}
