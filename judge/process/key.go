// Package process names each kind of work that calls a model, and routes it to a tier.
package process

// Key names a kind of work. Spending is reported by key.
type Key string

// The library's own keys.
const (
	CheckIn  Key = "checkin"
	Learning Key = "learning"
	TidyUp   Key = "tidy_up"
)

// Tier is a class of model, by cost.
type Tier string

// The tiers.
const (
	Lite   Tier = "lite"
	Medium Tier = "medium"
	High   Tier = "high"
)
