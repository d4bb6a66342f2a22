package checkin

import (
	"time"

	"github.com/checkins/checkins/internal/ids"
	"github.com/checkins/checkins/sources"
)

// The keys of one owner's records. The head is all that a quiet pass reads.
const (
	prefixHead = "head/"
	keyConfig  = prefixHead + "config" // what the person chose
	keyState   = prefixHead + "state"  // the pass's own bookkeeping and lease
	keyCounts  = prefixHead + "counts" // queue sizes, as changed outside a pass
	keyWake    = prefixHead + "wake"   // a source may have news
	keyNudge   = prefixHead + "nudge"  // the config, the queue or the outbox changed outside a pass

	prefixSource = "source/" // each source's own records
	prefixSeen   = "seen/"   // identities already taken in
	prefixQueue  = "queue/"  // things waiting for the judge, by watch and lane
	prefixTrail  = "trail/"
	prefixTopic  = "topic/" // the gist of told news, to recognise a reminder
	prefixTold   = "told/"

	prefixFresh  = "fresh/" // notices whose sound is not decided yet
	prefixUrgent = prefixFresh + "0/"
	prefixCalm   = prefixFresh + "1/"
	prefixMuted  = "muted/" // notices waiting for a summary
	prefixOutbox = "outbox/"

	prefixObservation = "observation/"
	prefixObserved    = "observed/" // content hashes
	prefixPending     = "pending/"
	prefixAgentWrite  = "agentwrite/"

	prefixJob    = "job/"
	prefixExpiry = "expiry/" // lists of keys, by when to delete them

	// keyModelPause is the host's, not an owner's.
	keyModelPause = "model/pause"
)

const (
	day          = 24 * time.Hour
	keepTrail    = 14 * day
	keepTold     = 90 * day
	maxTold      = 10_000
	keepObserved = 14 * day
)

func sourcePrefix(source string) string { return prefixSource + ids.Hash(source) + "/" }

func fingerprintKey(fingerprint string) string { return prefixSeen + ids.Hash(fingerprint) }

func seenKey(source string, thing sources.Thing) string {
	switch {
	case thing.Fingerprint != "":
		return fingerprintKey(thing.Fingerprint)
	case thing.ID == "":
		// Things without an id must not all count as the first of them.
		return prefixSeen + ids.Hash(source, thing.From, thing.Title, thing.Text)
	}
	return prefixSeen + ids.Hash(source, thing.ID)
}
