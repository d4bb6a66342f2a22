package orders_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/orders"
)

const minutes = "2006-01-02 15:04"

func TestDatesAsPeopleSpellThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2027-03-03 23:59": {"March 3", "march 3rd", "3 March", "the 3rd of March", "Mar. 3, 2027", "2027-03-03", "3/3", "03.03.2027", "Wed, 3 March 2027", "3-Mar-2027", "2027/3/3"},
		"2027-03-13 23:59": {"13/03", "3/13", "3/13/27", "13.3.2027", "13.3.", "13-03-2027"},
		"2027-01-08 23:59": {"Friday", "fri", "this Friday", "the 8th", "Friday night", "end of Friday", "Friday the 8th", "midnight on Friday", "Friday EOD"},
		"2027-01-08 17:00": {"Friday at 5pm", "5 p.m. on Friday", "Friday 17:00", "Friday at 5", "Jan 8, 5:00 PM", "2027-01-08T17:00"},
		"2027-01-06 23:59": {"today", "tonight", "Wednesday", "midnight", "the end of the day"},
		"2027-01-06 12:00": {"noon", "12pm"},
		"2027-01-07 09:00": {"9am", "tomorrow at 9", "9:00 tomorrow"},
		"2027-01-07 12:00": {"tomorrow morning"},
		"2027-01-10 23:59": {"the end of the week", "the weekend", "Sunday"},
		"2027-01-15 23:59": {"next Friday", "Friday next week"},
		"2027-01-31 23:59": {"the end of the month", "end of January"},
		"2027-02-28 23:59": {"next month", "February"},
		"2028-01-02 23:59": {"January 2"},
		"2028-02-29 23:59": {"Feb 29"},
	} {
		for _, date := range spellings {
			o := read(t, "Tell me if my flight changes until "+date)
			assert.Equal(t, want, o.Until.Format(minutes), date)
			assert.False(t, o.Awaits || o.Once, date)
		}
	}
}

func TestWordsThatBoundTheWatch(t *testing.T) {
	for text, want := range map[string]string{
		"Until March 3, tell me if school is closed":           "2027-03-03 23:59",
		"Tell me if school is closed (until March 3)":          "2027-03-03 23:59",
		"Tell me if school is closed, but only until March 3.": "2027-03-03 23:59",
		"Tell me about mail from Anna until Friday":            "2027-01-08 23:59",
		"Keep an eye on train delays through Friday":           "2027-01-08 23:59",
		"Feel free to decline meetings till Friday":            "2027-01-08 23:59",
		"For the next two weeks, tell me if Anna writes":       "2027-01-20 23:59",
		"Keep an eye on the auction for 3 days":                "2027-01-09 23:59",
		"Tell me if Anna writes for the next 2 hours":          "2027-01-06 12:00",
		"Just for today, tell me about every parcel":           "2027-01-06 23:59",
		"Tell me if my Friday flight changes until Sunday":     "2027-01-10 23:59",
	} {
		assert.Equal(t, want, read(t, text).Until.Format(minutes), text)
	}
}

func TestAwaiting(t *testing.T) {
	for text, want := range map[string]string{
		"Tell me if Anna hasn't replied by Friday":                      "2027-01-08 23:59",
		"tell me if anna hasn’t replied by friday at 5pm":               "2027-01-08 17:00",
		"If I haven't heard from the bank by March 3, lmk":              "2027-03-03 23:59",
		"Let me know if my parcel doesn't arrive by tomorrow":           "2027-01-07 23:59",
		"Tell me if there's no reply from Anna by noon":                 "2027-01-06 12:00",
		"Tell me if Anna has not answered within 3 days":                "2027-01-09 23:59",
		"Tell me if the refund isn't here by end of the week":           "2027-01-10 23:59",
		"Tell me if Anna hasn't replied by end of day Friday":           "2027-01-08 23:59",
		"Tell me if Anna hasn't replied by EOD":                         "2027-01-06 23:59",
		"Tell me if Anna hasn't replied by Friday regarding the flat":   "2027-01-08 23:59",
		"If Anna doesn't get back to me by Friday let me know":          "2027-01-08 23:59",
		"Tell me if I don't hear from Anna in 48 hours":                 "2027-01-08 10:00",
		"Tell me if Anna hasn't replied to my mail of Monday by Friday": "2027-01-08 23:59",
		"Tell me on Friday if Anna hasn't replied":                      "2027-01-08 23:59",
		"Tell me if Anna still hasn't replied on Friday":                "2027-01-08 23:59",
		"Tell me if Anna hasn't replied this week":                      "2027-01-10 23:59",
		"Let me know if Anna and Bo haven't replied by Friday":          "2027-01-08 23:59",
		"Warn me if Anna never replies by Christmas Eve":                "2027-12-24 23:59",
		"By Friday, tell me if Anna hasn't replied":                     "2027-01-08 23:59",
		"Tell me if Anna hasn't replied by Friday about the flat":       "2027-01-08 23:59",
	} {
		o := read(t, text)
		assert.Equal(t, want, o.Until.Format(minutes), text)
		assert.True(t, o.Awaits && o.Once, text)
	}
}

func TestADateThatIsOnlyTheSubjectEndsNothing(t *testing.T) {
	for _, text := range []string{
		"Tell me if my Friday flight changes", "Tell me if a bill is due by Friday", "Tell me about the 01/02 invoice",
		"Tell me if school is closed until March 3", "Tell me if my flight is delayed until tomorrow",
		"Tell me if the parcel won't arrive until Friday", "Tell me if the parcel won't arrive by Friday",
		"Tell me if a client doesn't pay by the 15th", "Tell me if rent isn't paid by the 5th of each month",
		"Tell me if a bill that I haven't paid is due by Friday", "Tell me if Anna says she can't finish by Friday",
		"Tell me if the forecast for the next 3 days shows rain", "Tell me if a meeting runs until 6pm",
		"Tell me if Anna hasn't replied", "Tell me if the lease isn't signed by Monica", "Tell me if it isn't signed by Dayo",
		"Tell me about mail until the Friday meeting", "Tell me if I have to reply within 2 days",
		"Tell me if the sale ends on Friday", "Tell me if the deadline is extended until March 3", "Tell me about offers for today only",
		"Tell me if a flight goes through Sun Valley", "Tell me if Sam will be in Rome until Friday", "Tell me about alarms until 7am every day",
		"Tell me if the parcel isn't going to arrive by Friday", "Tell me if anyone books the room from Monday through Friday",
		"Tell me if Anna asks to keep the car until Sunday", "Tell me about road closures until further notice",
	} {
		o := read(t, text)
		assert.Zero(t, o.Until, text)
		assert.False(t, o.Awaits || o.Once, text)
	}
}

func TestABadDateIsRefusedWithTheCause(t *testing.T) {
	for date, cause := range map[string]string{
		"01/02": "01/02 is ambiguous", "1.2.2027": "1 February or January 2", "February 30": "not a day", "31/31/2027": "not a day",
		"March 3, 2020": "already passed", "today at 9am": "already passed", "Friday 25:00": "no such time", "Friday 5pm EST": "your own clock",
	} {
		_, err := orders.Read("Tell me if Anna writes until "+date, now)
		assert.ErrorIs(t, err, orders.ErrInvalid, date)
		assert.ErrorContains(t, err, cause, date)
	}
}

func TestADeadlineThatCannotBeReadIsRefused(t *testing.T) {
	for text, deadline := range map[string]string{
		"Tell me if Anna hasn't replied by Easter":                     "by easter",
		"Until Easter, tell me if school is closed":                    "until easter",
		"If the lease isn't signed by Thanksgiving, lmk":               "by thanksgiving",
		"Tell me if Anna hasn't replied by Firday":                     "by firday",
		"Tell me if I haven't heard from the bank before I fly":        "before i fly",
		"Let me know if the refund doesn't arrive within a few days":   "within a few days",
		"Tell me if Anna hasn't replied by email by the board meeting": "by the board meeting",
	} {
		_, err := orders.Read(text, now)
		assert.ErrorIs(t, err, orders.ErrInvalid, text)
		assert.ErrorContains(t, err, deadline, text)
	}
	for _, text := range []string{
		"Tell me if Anna hasn't replied by email", "Tell me if the form hasn't been approved by HR", "Tell me if the parcel isn't in the locker",
	} {
		assert.Zero(t, read(t, text).Until, text)
	}
}

func TestAnEndKeepsItsHourAcrossAClockChange(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	o, err := orders.Read("Tell me if Anna hasn't replied by Sunday at 5pm", time.Date(2027, 3, 26, 9, 0, 0, 0, berlin))
	require.NoError(t, err)
	assert.Equal(t, "2027-03-28T17:00:00+02:00", o.Until.Format(time.RFC3339))
}
