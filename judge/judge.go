// Package judge decides which things match a person's orders. A judge has no tools:
// it reads a question and answers with numbers and a short note.
package judge

import (
	"context"

	"github.com/checkins/checkins/sources"
)

// MaxThings is the most things in one question.
const MaxThings = 12

// Judge is called from several goroutines. The check-in owns retries, parts and fallback.
type Judge interface {
	// Quote says how much of q fits in one question, and the most that it can cost.
	Quote(q Question) Quote
	// Answer makes one paid call about a question that fits. The answer's
	// Usage and Cost hold even when the error is not nil.
	Answer(ctx context.Context, q Question) (Answer, error)
}

// Question asks which of the things match which of the orders.
type Question struct {
	Orders []Order
	Things []sources.Thing
	// Told gives, by a thing's index, earlier news that it may only repeat. It quotes strangers,
	// so it is data like the things. A judge is free to ignore it.
	Told map[int]string
}

// Order is a tell order as the judge sees it.
type Order struct {
	Text string
	// Awaits marks an order such as "tell me if Anna hasn't replied by Friday",
	// whose match is the awaited thing itself.
	Awaits bool
	// Wanted and Unwanted are short examples from the person's corrections.
	// They quote strangers, so they are data like the things.
	Wanted, Unwanted []string
}

// Quote is a judge's estimate for a question.
type Quote struct {
	// Things is how many of the leading things fit whole.
	Things int
	// Room is, when not even the first fits, how many bytes of its Text do.
	Room int
	// Worst is the most that asking about what fits can cost.
	Worst USD
	// Subscription says that the call draws on a plan, not on pay-as-you-go money.
	Subscription bool
}

// Answer is a judge's verdict. A thing with no pick matches nothing.
type Answer struct {
	// Picks are valid, and at most one for each thing.
	Picks []Pick
	// Invalid counts the picks that were dropped for a bad number.
	Invalid int
	Usage   Usage
	// Cost is what to record: the quote's worst case where a billed call reported no usage.
	Cost USD
}

// Pick is one match.
type Pick struct {
	// Thing and Order index the question's slices, from zero.
	Thing, Order int
	// Note is the news in about twelve words. A stranger may have steered it.
	Note string
	// Repeat says that the thing adds no change to its entry in [Question.Told].
	// It is then listed without a sound, if its facts agree. In doubt it is false.
	Repeat bool
}

// Describer is a judge that says what it is, for the status and the doctor.
type Describer interface {
	Describe() Description
}

// Description is what a person should know about a judge.
type Description struct {
	Name string
	// Limits says in a sentence what the judge is known to get wrong, if anything.
	Limits string
	// Err says why the judge cannot be used, such as an unknown price. It is then refused when wired.
	Err error
}
