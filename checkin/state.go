package checkin

import (
	"maps"
	"time"

	"github.com/checkins/checkins/internal/errtext"
)

// state is the pass's bookkeeping. Only the holder of its lease writes it.
type state struct {
	Lease   lease     `json:"lease,omitzero"`
	Written time.Time `json:"written,omitzero"`
	// Watch is the watch that the cursors and the queue belong to.
	Watch    string    `json:"watch,omitempty"`
	LastLook time.Time `json:"lastLook,omitzero"`
	// EarlyLook brings the next look forward, out of a crowd.
	EarlyLook time.Time `json:"earlyLook,omitzero"`
	// LastRound is the last look, peek or wake.
	LastRound time.Time `json:"lastRound,omitzero"`
	NextPeek  time.Time `json:"nextPeek,omitzero"`
	// Looking says that a look has begun and has not yet asked about everything.
	Looking bool                   `json:"looking,omitempty"`
	Sources map[string]sourceState `json:"sources,omitempty"`
	Counts  counts                 `json:"counts,omitzero"`
	Flood   flood                  `json:"flood,omitzero"`
	Model   modelState             `json:"model,omitzero"`
	Hold    hold                   `json:"hold,omitzero"`

	Telling  telling                 `json:"telling,omitzero"`
	Channels map[string]channelState `json:"channels,omitempty"`

	Month     monthTally `json:"month,omitzero"`
	NextSweep time.Time  `json:"nextSweep,omitzero"`
	// Schedule digests the jobs and the zone that the jobs' due times were worked out for.
	Schedule string `json:"schedule,omitempty"`
	// Unreachable counts the passes in a row for which the host's Connect failed.
	Unreachable int `json:"unreachable,omitempty"`
}

// clone is deep enough to undo a commit that conflicts: slices are replaced, never changed in place.
func (s state) clone() state {
	s.Sources, s.Channels = maps.Clone(s.Sources), maps.Clone(s.Channels)
	return s
}

func setEntry[T any](m *map[string]T, name string, value T) {
	if *m == nil {
		*m = map[string]T{}
	}
	(*m)[name] = value
}

// sourceState is one source's position and health.
type sourceState struct {
	Since  time.Time `json:"since"`
	Cursor string    `json:"cursor,omitempty"`
	// Owed says that the source is to be read as soon as it may be.
	Owed bool `json:"owed,omitempty"`
	// RestUntil holds back peeks, and NotBefore, which the service asked for, looks as well.
	RestUntil time.Time `json:"restUntil,omitzero"`
	NotBefore time.Time `json:"notBefore,omitzero"`
	ReadAt    time.Time `json:"readAt,omitzero"`
	Fault     fault     `json:"fault,omitzero"`
}

// fault is an unbroken run of failures.
type fault struct {
	Since    time.Time `json:"since"`
	Failures int       `json:"failures"`
	Reason   string    `json:"reason"`
	// Final says that only the person can mend it: signed out, or gone.
	Final bool `json:"final,omitempty"`
	Told  bool `json:"told,omitempty"`
}

func (f *fault) note(now time.Time, err error, final bool) {
	if f.Failures == 0 || f.Since.After(now) {
		f.Since = now
	}
	if final && !f.Final {
		// A fault that turns out to need the person is news, even if it was told as an outage.
		f.Told = false
	}
	f.Failures++
	f.Reason, f.Final = errtext.Plainly(err), final || f.Final
}

// patience is how long something may fail before the person is told.
const patience = 2 * time.Hour

func (f *fault) dueToTell(now time.Time) bool {
	return !f.Told && (f.Final || now.Sub(f.Since) >= patience)
}

// monthTally counts one month on the person's clock.
type monthTally struct {
	Month     string `json:"month"`
	Looks     int    `json:"looks,omitempty"`
	Questions int    `json:"questions,omitempty"`
	LimitTold bool   `json:"limitTold,omitempty"`
}

// at returns the tally, started afresh if now is in another month.
func (m *monthTally) at(now time.Time) *monthTally {
	if month := now.Format("2006-01"); m.Month != month {
		*m = monthTally{Month: month}
	}
	return m
}
