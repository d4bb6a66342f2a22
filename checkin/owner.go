package checkin

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/checkins/checkins/checkin/internal/lease"
	"github.com/checkins/checkins/checkin/internal/ledger"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/records"
	"github.com/checkins/checkins/internal/errtext"
)

// Owner is one person's orders, settings and history. It is a cheap handle, safe for
// concurrent use. Its methods act with the person's authority: give an assistant only
// the tools of package tools.
type Owner struct {
	engine *CheckIns
	id     string
	env    ledger.Env
}

// For returns the handle of a person, by the host's own id for them:
// 1 to 200 bytes of UTF-8 without control characters.
func (c *CheckIns) For(owner string) *Owner {
	space := records.Space{Store: c.opts.Store, Owner: owner}
	if owner == store.HostOwner || !ledger.IsLabel(owner, 200) {
		space.Store = refusingStore{err: ledger.Invalid("%q cannot be an owner's id: use 1 to 200 bytes of text", owner)}
	}
	o := &Owner{engine: c, id: owner}
	o.env = ledger.Env{Space: space, Now: c.now, Leases: c.leases, Spender: c.opts.Spender, Zone: c.loadZone, Emit: o.emit}
	return o
}

// refusingStore makes every method of an owner with a bad id fail in one place.
type refusingStore struct {
	store.Store
	err error
}

func (r refusingStore) Read(context.Context, string, ...store.Range) ([]store.Record, error) {
	return nil, r.err
}

func (r refusingStore) Commit(context.Context, string, []store.Write) (store.Version, error) {
	return store.Absent, r.err
}

// ID is the id that was given to [CheckIns.For].
func (o *Owner) ID() string { return o.id }

// Now is the time on the person's clock, which is UTC until their zone is known.
func (o *Owner) Now(ctx context.Context) (time.Time, error) {
	v, err := o.settingsView(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return v.now(), nil
}

// Wake has the person's sources read at once, by Run or by the next Tick. Call it when a
// service reports a change, as Gmail's push does. It returns without waiting for the reading.
func (o *Owner) Wake(ctx context.Context) error { return o.signal(ctx, ledger.KeyWake) }

func (o *Owner) signal(ctx context.Context, key string) error {
	return o.transact(ctx, func(t *ledger.Txn) error {
		t.Signal(key)
		return nil
	})
}

// transact commits a change from outside a pass. build may run more than once.
func (o *Owner) transact(ctx context.Context, build func(*ledger.Txn) error) error {
	signalled, err := o.env.Transact(ctx, build)
	if signalled {
		o.engine.presence.notify(o.id)
		signal(o.engine.changed)
	}
	if isDiskFull(err) {
		o.storageFailed(ctx, err)
	}
	return err
}

// configure changes the config and has the next pass take it in. change may run more than once.
func (o *Owner) configure(ctx context.Context, change func(*ledger.Config) error) error {
	return o.configureWith(ctx, func(_ *ledger.Txn, c *ledger.Config) error { return change(c) })
}

func (o *Owner) configureWith(ctx context.Context, change func(*ledger.Txn, *ledger.Config) error) error {
	return o.transact(ctx, func(t *ledger.Txn) error {
		item, err := o.env.LoadConfig(ctx)
		if err != nil {
			return err
		}
		before := slices.Clone(item.Value.Orders)
		if err := change(t, &item.Value); err != nil {
			return err
		}
		item.Value.TrackRemoved(before)
		item.Value.Align(t.Now)
		records.Put(t.Batch, ledger.KeyConfig, item.Value, item.Version)
		t.Signal(ledger.KeyChanged)
		return nil
	})
}

// Remove deletes everything that is stored about the person, and stops their work. Call it again if it fails.
func (o *Owner) Remove(ctx context.Context) error {
	// Without these, work under way anywhere can commit nothing more, and cleans up after itself.
	for _, prefix := range []string{ledger.PrefixHead, ledger.PrefixJob} {
		if err := o.env.Space.Clear(ctx, store.Prefix(prefix)); err != nil {
			return err
		}
	}
	if err := o.engine.presence.stop(ctx, o.id); err != nil {
		return err
	}
	o.engine.listeners.Load().keep(o, nil)
	o.engine.storage.clear(o.id)
	return errors.Join(store.Remove(ctx, o.env.Space.Store, o.id), o.releaseOnly(ctx))
}

// afterLeased gives the error of work that held a lease. If the person was removed meanwhile,
// it deletes what the work has left, unless they have already begun again.
func (o *Owner) afterLeased(ctx context.Context, err error) error {
	if errors.Is(err, ledger.ErrRemoved) {
		ctx, cancel := ledger.Uninterrupted(ctx)
		defer cancel()
		if config, failed := o.env.LoadConfig(ctx); failed == nil && !config.Exists() {
			err = errors.Join(err, store.Remove(ctx, o.env.Space.Store, o.id))
		}
	}
	if errors.Is(err, lease.ErrLost) {
		return errtext.Of(ErrBusy, err)
	}
	return err
}

func (o *Owner) emit(e Event) {
	e.Owner = o.id
	if e.Err != nil && e.Kind != EventLook && e.Kind != EventPeek {
		log := o.engine.opts.Logger
		if panicked, ok := errors.AsType[*PanicError](e.Err); ok {
			log = log.With("panic", panicked.Summary(), "stack", string(panicked.Stack))
		}
		log.Warn("check-in step failed", "owner", o.id, "step", e.Kind, "name", e.Name, "error", errtext.Plainly(e.Err))
	}
	if o.engine.opts.OnEvent != nil {
		o.engine.opts.OnEvent(e)
	}
}
