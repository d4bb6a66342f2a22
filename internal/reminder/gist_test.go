package reminder_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/internal/reminder"
	"github.com/checkins/checkins/sources"
)

// sunday is the day before Monday 1 March.
var sunday = time.Date(2027, 2, 28, 9, 0, 0, 0, time.UTC)

// News that was told as "subject | text", then what follows: "=" repeats it and "+" is news.
const cases = `
Your flight has changed | NW 402 on Monday 1 March now leaves at 14:05 instead of 11:40. Booking K7QX2M.
= Your flight has changed | NW 402 on Monday 1 March now leaves at 14:05 instead of 11:40. Booking K7QX2M.
= Reminder | Reminder: NW 402 now departs at 14:05
= Re: Your flight has changed | Just a reminder that flight NW402 takes off at 2:05 pm tomorrow. Thank you for flying with us.
= Reminder: new departure time | Dear Sam,\n\nAs we told you, NW 402 was rescheduled from 11:40 to 14:05. Please arrive at least 2 hours before.
= Your flight has changed | Flight 402 is delayed and will depart at 14:05 (was 11:40) on March 1st.
= Re: Your flight has changed | A reminder of your new time, 14:05.\n> It leaves at 09:00 from gate 4.
= Reminder: your trip | This is a reminder that NW 402 departs at 14:05. Nothing else has changed.
= Reminder: your trip | NW 402 still leaves at 14:05. We look forward to welcoming you on board.
+ Your flight has changed | NW 402 now leaves at 16:30 instead of 14:05.
+ Your flight has changed | NW 402 now leaves at 11:40 instead of 14:05.
+ Your flight has changed | NW 402 now leaves at 11:40.
+ Your flight has changed | NW 402 is back to its original time of 11:40.
+ Your flight has changed | NW 402 is back on its original schedule.
+ Reminder | NW 402 at 14:05 has been cancelled.
+ Reminder | NW 402 at 14:05 will not operate.
+ Reminder | NW 402 at 14:05 has been called off.
+ Reminder | NW 402 now leaves at 14:05 from gate B12.
+ Reminder | NW 402 now leaves at 14:05 on Tuesday.
+ Reminder | NW 402 now leaves at 14:05 on 2 March.
+ Reminder | NW 402 now leaves at 14:05 from Gatwick.
+ Reminder | You are now on NW 408 at 14:05.
+ Reminder | NW 402 leaves at 14:05. Please upload your passport.
+ Reminder | NW 402 leaves at 14:05. Unfortunately your bags stay behind.
+ Your flight has changed | NW 402 is delayed again. A new time will follow.
+ Your flight has changed | NW 402 is delayed.
+ Reminder | NW 402 is back on its original schedule.
+ Reminder | NW 402 will not depart at 14:05.
+ Your flight has changed | NW 402 is no longer delayed.
+ Reminder | NW 402 now leaves at 14:05. Checked bags travel separately.
+ Reminder | NW 402 now leaves at 14:05. The first leg is by bus.
+ Reminder | NW 402 now leaves at 14:05 on a smaller aircraft.
+ Reminder | NW 402 now leaves at 14:05. Your connection is at risk.
+ Meal service withdrawn | Reminder: NW 402 now leaves at 14:05.
+ Reminder | NW 402 now leaves at 14:05. We apologise for losing your suitcase.
+ Reminder | NW 402 now leaves at 14:05. Contact us to keep your seat.
+ Reminder | NW 402 now leaves at 14:05.\nThe crew is on strike.\nKind regards
= Reminder about your upcoming trip | Just a friendly reminder about the schedule change. Flight NW 402 departs at 14:05 on Monday. Safe travels!
= Don't forget: new departure time | As a reminder, your itinerary was updated and NW 402 will be departing at 14:05. We apologise for any inconvenience.
= Reminder: schedule change for booking K7QX2M | We are writing to remind you that the departure of NW 402 has moved to 14:05. No action is needed.
= Final reminder | In case you missed our earlier email, NW 402 leaves at 14:05 rather than 11:40. Thank you for your understanding.
= Reminder: your flight tomorrow | Hi Sam,\nThis is a courtesy reminder: NW 402 is now scheduled for 14:05. Please plan accordingly.\nBest regards,\nNorthwind
Delay | Your flight NW 402, scheduled for 11:40, has been delayed to 14:05.
+ Delay | Your flight NW 402 has been moved to 11:40.
= Delay | Reminder: NW 402 now departs at 14:05.
Schedule | Flight NW 402\nOriginal departure: 11:40\nNew departure: 14:05
+ Schedule | Flight NW 402\nOriginal departure: 14:05\nNew departure: 11:40
= Schedule | Reminder: NW 402 now departs at 14:05.
Gate change | NW 402 now boards at gate A4, not gate B7.
+ Gate change | NW 402 now boards at gate B7.
= Gate change | Reminder: NW 402 boards at gate A4.
Cancelled | Flight NW 402 on 1 March has been cancelled.
= Reminder | A reminder that we had to cancel NW 402 on 1 March. We apologise.
+ Cancelled | Flight NW 402 on 1 March is not cancelled after all.
Your parcel | Your parcel has been delivered.
+ Your parcel | Your parcel has been delivered.
Your parcel | Your parcel with the lamp arrives by 18:00.
+ Your parcel | Your parcel with the kettle arrives by 18:00.
Your parcel | Parcel 1Z999AA10 is held at the depot.
+ Your parcel | Parcel 1Z999AA11 is held at the depot.
= Your parcel | Reminder: parcel 1Z999AA10 is still held at the depot.
= Your parcel | Don't forget that parcel 1Z999AA10 is waiting for you at the depot.
+ Your parcel | Parcel 1Z999AA10 is on its way back to the sender.
Your bill | Your gas bill of $212.40 is due on March 9.
+ Your bill | Your gas bill of $98.00 is due on March 9.
+ Your bill | Your water bill of $212.40 is due on March 9.
+ Your bill | Reminder: your water bill of $212.40 is due on March 9.
+ Your bill | Reminder: your gas bill of $212.40 is overdue.
= Your bill | Friendly reminder: $212.40 is due on 9 March for your gas bill.
= Your bill | Reminder: please pay your gas bill of $212.40 by March 9.
Card | Your card was charged $50 at Corner Books.
+ Card | Your card was charged $70 at Corner Books.
+ Card | Your card was charged $50 at Corner Books.
Deck | Can you send me the deck by Friday at 10:00?
= Re: Deck | Just a reminder to send the deck by Friday.
+ Re: Deck | Can you also book a room by Friday at 10:00?
+ Re: Deck | Reminder: the deck by Friday at 10:00. Could you invite legal?
+ Re: Deck | Thanks! Bring the contract along.
+ Re: Deck | Thanks, and bring the contract on Friday at 10:00.
School | School is closed tomorrow because of snow.
= School | Reminder: school is closed on Monday.
+ School | School is closed on Tuesday because of snow.
Flight NW 402 delayed | Dear Ms Berg,\n\nWe regret to inform you that your flight NW 402 to Lisbon on 1 March is delayed. The new departure time is 14:05.\n\nBooking reference: K7QX2M\n\nKind regards,\nNorthwind Air
= Reminder: Flight NW 402 delayed | Hello Ms Berg,\n\nThis is a friendly reminder that flight NW 402 to Lisbon will now depart at 14:05.\nBooking reference: K7QX2M\n\nSafe travels,\nThe Northwind Team
= Re: Flight NW 402 delayed | As previously communicated, NW 402 leaves at 14:05.
= Your upcoming flight | Your flight NW 402 departs at 14:05. Booking reference: K7QX2M.
= Re: Flight NW 402 delayed | Reminder: your flight has been delayed.
= Re: Flight NW 402 delayed | Reminder: NW 402 now departs at 14:05. Please check in online before you travel.
+ Re: Flight NW 402 delayed | Reminder: NW 402 now departs at 14:05. Your seat is now 22C.
+ Re: Flight NW 402 delayed | NW 402 at 14:05 will now land in Porto.
+ Re: Flight NW 402 delayed | Reminder: NW 402 now departs at 14:05, and you will miss your connection.
+ Re: Flight NW 402 delayed | Ihr Flug NW 402 um 14:05 fällt aus.
Appointment moved | Nora's appointment has been moved to October 23 at 3:40 p.m.
= Reminder | Reminder: Nora's appointment is on Oct 23rd at 15:40.
+ Reminder | Reminder: Mateo's appointment has been moved to October 23 at 3:40 p.m.
+ Appointment moved | Mateo's appointment has been moved to October 23 at 3:40 p.m.
Flight | NW 402 on 4 March is cancelled. We have rebooked you on NW 404 on 5 March.
+ Flight | NW 404 on 5 March is cancelled.
+ Flight | Reminder: your flight on 5 March is cancelled.
= Flight | Reminder: NW 402 on 4 March is cancelled.
Flight | NW 402 now leaves at 14:05. If it is cancelled you get a refund.
+ Flight | NW 402 is cancelled.
= Flight | Reminder: NW 402 now leaves at 14:05. If it is cancelled you get a refund.
Flight | NW 402 now leaves at 14:05 and may be cancelled.
+ Flight | NW 402 is cancelled.
Flight | NW 402 now leaves at 14:05 and arrives at 16:00.
+ Flight | NW 402 now leaves at 16:00.
= Flight | Reminder: NW 402 departs at 14:05.
Parcel | Parcel 1Z99912345 has shipped and will be delivered on 4 March.
+ Parcel | Parcel 1Z99912345 was delivered on 4 March.
= Parcel | Reminder: parcel 1Z99912345 will be delivered on 4 March.
School | School will be closed on Monday.
= School | Reminder: school is closed on Monday.
Practice | Practice on Thursday starts at 4:30 instead of 5:30.
= Practice | Reminder: practice is at 4:30 this Thursday.
`

func thing(line string, at time.Time) sources.Thing {
	title, text, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), "|")
	return sources.Thing{From: "Northwind <ops@northwind.example>", Title: strings.TrimSpace(title), Text: strings.TrimSpace(text), At: at}
}

// stored returns a gist as it comes back from the store.
func stored(t *testing.T, g reminder.Gist) (back reminder.Gist) {
	data, err := json.Marshal(g)
	require.NoError(t, err)
	require.Less(t, len(data), 3000)
	require.NoError(t, json.Unmarshal(data, &back))
	return back
}

func TestRepeatsWhateverTheNote(t *testing.T) {
	var told sources.Thing
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		if line[0] != '=' && line[0] != '+' {
			told = thing(line, sunday)
			continue
		}
		next := thing(line[1:], sunday.Add(time.Hour))
		sentence, _, _ := strings.Cut(next.Text, ". ")
		for _, note := range []string{"", "matches the order", "Airline says the plane goes later", sentence} {
			got := reminder.Of(next, note).Repeats(stored(t, reminder.Of(told, note)))
			if !assert.Equal(t, line[0] == '=', got, "%s\n%snote: %s", told.Text, line, note) {
				break
			}
		}
	}
}

func TestTheNoteShowsNewsInsideACourtesy(t *testing.T) {
	told := reminder.Of(thing("Delay | NW 402 now leaves at 14:05.", sunday), "")
	next := thing("Reminder | NW 402 now leaves at 14:05. Sorry for the lack of hot meals.", sunday)
	assert.False(t, reminder.Of(next, "There are no hot meals").Repeats(told))
}

func TestTheSameWordsMuchLaterAreNews(t *testing.T) {
	for line, days := range map[string]int{
		"Practice | Reminder: practice on Thursday starts at 4:30.": 7,
		"Your bill | Reminder: account 8841203 owes $50.":           30,
	} {
		told := reminder.Of(thing(line, sunday), "")
		assert.True(t, reminder.Of(thing(line, sunday.AddDate(0, 0, 1)), "").Repeats(told), line)
		assert.False(t, reminder.Of(thing(line, sunday.AddDate(0, 0, days)), "").Repeats(told), line)
	}
}

func TestWhatCannotBeComparedIsNews(t *testing.T) {
	short := thing("Reminder | NW 402 now leaves at 14:05.", sunday)
	assert.False(t, reminder.Of(short, "").Repeats(reminder.Gist{}))
	assert.False(t, reminder.Gist{}.Repeats(reminder.Of(short, "")))

	cut, long := short, short
	cut.Cut = true
	for i := range 5000 {
		long.Text += fmt.Sprintf("\nItem %d costs little.", i)
	}
	assert.False(t, reminder.Of(cut, "").Repeats(reminder.Of(short, "")))
	assert.False(t, reminder.Of(long, "").Repeats(stored(t, reminder.Of(long, ""))))
}

func FuzzOf(f *testing.F) {
	f.Add("Reminder", "NW 402 moved from 11:40 p.m. on 2027-03-01 to gate B12, 3rd of May")
	f.Fuzz(func(t *testing.T, title, text string) {
		told := stored(t, reminder.Of(sources.Thing{Title: "Reminder", Text: "NW 402 leaves at 14:05", At: sunday}, title))
		news := sources.Thing{Title: title, Text: "It is cancelled.\n\nSo. " + text, At: sunday}
		assert.False(t, reminder.Of(news, title).Repeats(told))
	})
}
