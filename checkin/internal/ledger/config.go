package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/checkins/checkins/checkin/store/records"
	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/internal/lexis"
	"github.com/checkins/checkins/judge/process"
	"github.com/checkins/checkins/orders"
)

const (
	// LookBack is how far before its start a new watch reads.
	LookBack = time.Hour
	// KeepPaused is how long a check-in that is off or resting keeps its place and what was waiting.
	KeepPaused = Day
)

// Settings are the person's own choices for the check-in.
type Settings struct {
	On bool `json:"on"`
	// EveryMinutes is the interval between looks, from 15 to 240.
	EveryMinutes int `json:"everyMinutes"`
	// Quiet is nil when there are no quiet hours.
	Quiet *QuietHours `json:"quiet"`
	// TimeZone is an IANA name, or empty until it is known.
	TimeZone string `json:"timeZone"`
	// Previews off keeps sender, subject, note and order out of notifications.
	Previews bool `json:"previews"`
	// DailyLimit is how many ordinary notifications may sound in any 24 hours, from 0 to 100.
	DailyLimit int `json:"dailyLimit"`
	// About is the person's own words on who they are, for the judge.
	About string `json:"about"`
}

// DefaultSettings are those of a person who chose none.
func DefaultSettings() Settings {
	return Settings{On: true, EveryMinutes: 30, Quiet: &QuietHours{At(22, 0), At(7, 0)}, Previews: true, DailyLimit: 12}
}

// Config is what the person chose. It is one record, so that a commit
// can depend on all of it: an order removed meanwhile tells nothing.
type Config struct {
	Settings Settings          `json:"settings"`
	Orders   orders.List       `json:"orders,omitempty"`
	Tiers    process.Overrides `json:"tiers,omitempty"`
	// Watch is zero when the check-in is off or resting. Paused then holds the one that stopped at PausedAt.
	Watch
	Paused   Watch     `json:"paused,omitzero"`
	PausedAt time.Time `json:"pausedAt,omitzero"`
	// OffAt is when the switch was turned off, while it is.
	OffAt time.Time `json:"offAt,omitzero"`
	// Removed are the last orders that were deleted, oldest first.
	Removed []Removed `json:"removed,omitempty"`
	// Words are the orders' search words, kept so that a quiet pass need not work them out.
	Words []string `json:"words,omitempty"`
	// Subscribers are the jobs that hold a place in the observation queue.
	Subscribers []string `json:"subscribers,omitempty"`
	// Tests holds the person's last test of each source or channel, by name.
	Tests map[string]Test `json:"tests,omitempty"`
}

// Watch is one stretch of watching, to which cursors and queued things belong.
type Watch struct {
	WatchID string    `json:"watch,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	// RestoredAt is set when a restore began it. What came before that is told without a sound.
	RestoredAt time.Time `json:"restoredAt,omitzero"`
}

// Reads reports whether the sources are read for an order.
func Reads(order orders.Order) bool { return order.Watching() && !order.Plan.Is(orders.Except) }

// WithPlan lists the orders that are on and have a shape.
func (c *Config) WithPlan(shape orders.Shape) orders.List {
	var list orders.List
	for _, order := range c.Orders {
		if order.Kind == orders.Tell && order.State == orders.On && order.Plan.Is(shape) {
			list = append(list, order)
		}
	}
	return list
}

// Watching reports whether the switch is on, and an order that the sources are read for.
func (c *Config) Watching() bool { return c.WatchID != "" }

// Kept is the watch whose place and queue are kept: the present one, or one that can still be resumed.
func (c *Config) Kept(now time.Time) Watch {
	if !c.Watching() && now.Sub(c.PausedAt) < KeepPaused {
		return c.Paused
	}
	return c.Watch
}

// Align starts, pauses or resumes the watch to agree with the switch and the orders.
func (c *Config) Align(now time.Time) {
	c.Words, c.OffAt = c.Keywords().Words, cmp.Or(c.OffAt, now)
	if c.Settings.On {
		c.OffAt = time.Time{}
	}
	switch wanted := c.Settings.On && slices.ContainsFunc(c.Orders, Reads); {
	case !wanted && c.Watching():
		c.Watch, c.Paused, c.PausedAt = Watch{}, c.Watch, now
	case wanted && !c.Watching():
		c.Watch = cmp.Or(c.Kept(now), Watch{WatchID: ids.New(now), Since: now.Add(-LookBack)})
		c.Paused, c.PausedAt = Watch{}, time.Time{}
	}
}

// Interval is the time between looks.
func (c *Config) Interval() time.Duration {
	return time.Duration(c.Settings.EveryMinutes) * time.Minute
}

// MayWake reports whether an order is on that passes quiet hours.
func (c *Config) MayWake() bool {
	return slices.ContainsFunc(c.Orders, func(o orders.Order) bool { return Reads(o) && (o.Wake || o.Plan.Is(orders.Before)) })
}

// Keywords put a backlog in order.
func (c *Config) Keywords() lexis.Keywords { return lexis.NewKeywords(c.Orders.Watching().Texts()) }

// LoadConfig reads the config alone.
func (e Env) LoadConfig(ctx context.Context) (records.Item[Config], error) {
	item, err := records.Get[Config](ctx, e.Space, KeyConfig)
	if !item.Exists() {
		item.Value.Settings = DefaultSettings()
	}
	return item, err
}

// LoadSettings reads only the config's Settings and Tiers. Decoding the orders would be most of a small call.
func (e Env) LoadSettings(ctx context.Context) (Config, error) {
	item, err := records.Get[struct {
		Settings Settings          `json:"settings"`
		Tiers    process.Overrides `json:"tiers"`
	}](ctx, e.Space, KeyConfig)
	if !item.Exists() {
		item.Value.Settings = DefaultSettings()
	}
	return Config{Settings: item.Value.Settings, Tiers: item.Value.Tiers}, err
}
