package sources

import "time"

// MaxText is the most text, in characters, that is judged of one thing.
// A source that has more sets [Thing.Cut]; the check-in cuts any that does not.
const MaxText = 200_000

// Kind says what sort of thing a source found.
type Kind string

// The kinds that the library's own sources report. A host may add others.
const (
	KindMail        Kind = "mail"
	KindEvent       Kind = "event"
	KindNote        Kind = "note"
	KindUpdate      Kind = "update" // a commit, a feed entry, a notification
	KindObservation Kind = "observation"
)

// Thing is one piece of possible news. Every string in it may be a stranger's.
type Thing struct {
	// ID is stable within its source: the same ID again is the same thing.
	ID string `json:"id"`
	// Fingerprint, when set, replaces ID as the thing's identity and holds across
	// sources, so that one mail or event seen through two accounts is one thing.
	Fingerprint string `json:"fingerprint,omitempty"`
	Kind        Kind   `json:"kind,omitempty"`
	// From is the sender, as "Name <address>" for mail.
	From string `json:"from,omitempty"`
	// Title is a mail's subject or an event's name.
	Title string `json:"title,omitempty"`
	// Text is what a person would see, cleaned for the judge. Lines that start
	// with ">" are quoted history. Times in it are on the person's clock.
	Text string `json:"text,omitempty"`
	// Link is the source's own https address for the thing, never one found in its text.
	Link string `json:"link,omitempty"`
	// At is when the thing arrived or happened, by the source's clock, not the sender's.
	At time.Time `json:"at,omitzero"`
	// StartsAt marks an event that starts soon. It is asked about first,
	// and passed over once it has started.
	StartsAt time.Time `json:"startsAt,omitzero"`
	// Topics name what the thing is about, such as "thread:…" or "booking:…".
	// A match that shares one with earlier news and adds nothing is a reminder.
	Topics []string `json:"topics,omitempty"`
	// Resource names the document or event that changed, such as a note's path,
	// and Digest is [Digest] of its whole new content. They let the check-in
	// recognise a change that the assistant made itself.
	Resource string `json:"resource,omitempty"`
	Digest   string `json:"digest,omitempty"`
	// Cut says that Text leaves out some of the original, which was past a limit.
	Cut bool `json:"cut,omitempty"`
	// Problem says, without quoting it, why the thing could not be read.
	// It is then listed in the trail with that reason and not judged.
	Problem string `json:"problem,omitempty"`
}
