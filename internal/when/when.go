// Package when picks among times.
package when

import "time"

// Earliest ignores zero times, which mean never.
func Earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// Latest is a, unless b is after it.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
