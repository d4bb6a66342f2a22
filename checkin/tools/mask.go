package tools

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/internal/inert"
)

// Mask hides whatever in a stranger's text could be a one-time code or a PIN. Times, dates, amounts,
// flights and marked order numbers stay. The tools mask what they return; a host that gives the
// assistant another way to read uses this and the functions beside it.
func Mask(text string) string { return inert.MaskCodes(text) }

// MaskTold is [Mask] for an entry of the told list.
func MaskTold(told checkin.Told) checkin.Told {
	return MaskNotice(checkin.NoticeContext{Told: told}).Told
}

// MaskNotice is [Mask] for a notice with its text.
func MaskNotice(notice checkin.NoticeContext) checkin.NoticeContext {
	inert.MaskTogether(&notice.From, &notice.Title, &notice.Note, &notice.Quote, &notice.Text)
	return notice
}

// MaskTrail is [Mask] for an entry of the trail. To search the trail, use [Trail].
func MaskTrail(entry checkin.TrailEntry) checkin.TrailEntry {
	inert.MaskTogether(&entry.From, &entry.Title, &entry.Reason)
	return entry
}

// Trail is [checkin.Owner.Trail], masked. A word with a digit is looked for only in the masked entries,
// or a search could spell out a code. A page may then be longer than its limit.
func Trail(ctx context.Context, me *checkin.Owner, query string, paging checkin.Paging) (checkin.Page[checkin.TrailEntry], error) {
	var words, numbers []string
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			numbers = append(numbers, word)
		} else {
			words = append(words, word)
		}
	}
	found := checkin.Page[checkin.TrailEntry]{Items: []checkin.TrailEntry{}}
	for {
		page, err := me.Trail(ctx, strings.Join(words, " "), paging)
		if err != nil {
			return checkin.Page[checkin.TrailEntry]{}, err
		}
		for _, entry := range page.Items {
			// Masking costs more than searching, so the plain entry is tried first.
			if holdsAll(entry, numbers) && holdsAll(MaskTrail(entry), numbers) {
				found.Items = append(found.Items, MaskTrail(entry))
			}
		}
		found.Next, paging.After = page.Next, page.Next
		if page.Next == "" || len(found.Items) >= len(page.Items) {
			return found, nil
		}
	}
}

func holdsAll(entry checkin.TrailEntry, words []string) bool {
	text := strings.ToLower(entry.From + " " + entry.Title + " " + entry.Source)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
