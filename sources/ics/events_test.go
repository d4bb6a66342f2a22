package ics_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const officeZone = `BEGIN:VTIMEZONE
TZID:(UTC+01:00) Office\, Annex
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
`

func a(lines ...string) string { return vevent(append([]string{"UID:a", "SUMMARY:A"}, lines...)...) }
func b(lines ...string) string { return vevent(append([]string{"UID:a", "SUMMARY:B"}, lines...)...) }

func TestOccurrences(t *testing.T) {
	threeDays := a("DTSTART;TZID=Europe/Berlin:20270327T090000", "RRULE:FREQ=DAILY;COUNT=3")
	for name, c := range map[string]struct{ events, want string }{
		"wall time over a clock change": {threeDays, "03-27T08:00 A, 03-28T07:00 A, 03-29T07:00 A"},
		"a skipped time":                {a("DTSTART;TZID=America/New_York:20270314T023000"), "03-14T07:30 A"},
		"a time that happens twice":     {a("DTSTART;TZID=Europe/Berlin:20271031T023000"), "10-31T00:30 A"},
		"a Windows zone":                {a("DTSTART;TZID=Tokyo Standard Time:20270301T090000"), "03-01T00:00 A"},
		"a vendor's path":               {a("DTSTART;TZID=/vendor/2005_1/Asia/Tokyo:20270301T090000"), "03-01T00:00 A"},
		"a zone defined after its use": {
			a(`DTSTART;TZID="(UTC+01:00) Office, Annex":20270327T023000`, "RRULE:FREQ=DAILY;UNTIL=20270329T003000Z") + officeZone,
			"03-27T01:30 A, 03-28T01:30 A, 03-29T00:30 A",
		},
		"an unquoted zone name": {officeZone + a("DTSTART;TZID=(UTC+01:00) Office, Annex:20270701T090000"), "07-01T07:00 A"},
		"UNTIL as a date":       {a("DTSTART:20270301T090000Z", "RRULE:FREQ=DAILY;UNTIL=20270302;"), "03-01T09:00 A, 03-02T09:00 A"},
		"a start off the rule":  {a("DTSTART:20270301T090000Z", "RRULE:FREQ=WEEKLY;BYDAY=FR;COUNT=2"), "03-01T09:00 A, 03-05T09:00 A"},
		"plain and numbered days": {
			a("DTSTART:20270322T090000Z", "RRULE:FREQ=MONTHLY;BYDAY=MO,-1FR,53SU;COUNT=3"), "03-22T09:00 A, 03-26T09:00 A, 03-29T09:00 A",
		},
		"a birthday from long ago": {a("DTSTART;VALUE=DATE:16040517", "RRULE:FREQ=YEARLY"), "05-17 A"},
		"EXDATE in another zone and as a date": {
			strings.Replace(threeDays, "END:", "EXDATE:20270327T080000Z\r\nEXDATE;VALUE=DATE:20270329\r\nEND:", 1), "03-28T07:00 A",
		},
		"EXRULE": {a("DTSTART:20270301T090000Z", "RRULE:FREQ=DAILY;COUNT=3", "EXRULE:FREQ=WEEKLY;BYDAY=TU"), "03-01T09:00 A, 03-03T09:00 A"},
		"RDATE": {
			a("DTSTART:20270301T090000Z", "RDATE:20270301T090000Z,20270305T100000Z", "RDATE;VALUE=PERIOD:20270309T110000Z/PT2H"),
			"03-01T09:00 A, 03-05T10:00 A, 03-09T11:00 A",
		},
		"one moved and one cancelled": {
			b("RECURRENCE-ID:20270328T070000Z", "DTSTART:20270401T120000Z") + threeDays + b("RECURRENCE-ID:20270329T070000Z", "STATUS:CANCELLED"),
			"03-27T08:00 A, 04-01T12:00 B",
		},
		"this and future": {
			threeDays + b("RECURRENCE-ID;RANGE=THISANDFUTURE:20270328T070000Z", "DTSTART;TZID=Europe/Berlin:20270328T110000"),
			"03-27T08:00 A, 03-28T09:00 B, 03-29T09:00 B",
		},
		"an all-day edit named in UTC": {
			a("DTSTART;VALUE=DATE:20270301", "RRULE:FREQ=DAILY;COUNT=2") + b("RECURRENCE-ID:20270301T230000Z", "DTSTART;VALUE=DATE:20270305"),
			"03-01 A, 03-05 B",
		},
		"an edit without its series": {b("RECURRENCE-ID:20270301T090000Z", "DTSTART:20270301T100000Z"), "03-01T10:00 B"},
		"the higher SEQUENCE":        {b("DTSTART:20270302T090000Z", "SEQUENCE:2") + a("DTSTART:20270301T090000Z", "SEQUENCE:1"), "03-02T09:00 B"},
		"one UID for two events":     {a("DTSTART:20270301T090000Z") + a("DTSTART:20270301T090000Z") + b("DTSTART:20270302T090000Z"), "03-01T09:00 A, 03-02T09:00 B"},
		"an alarm's own summary":     {vevent("BEGIN:VALARM", "SUMMARY:Ring", "END:VALARM", "SUMMARY:A", "DTSTART:20270301T090000Z"), "03-01T09:00 A"},
		"a missing END":              {"BEGIN:VEVENT\nSUMMARY:C\nDTSTART:20270301T080000Z\n" + a("DTSTART:20270301T090000Z"), "03-01T08:00 C, 03-01T09:00 A"},
		"a task":                     {"BEGIN:VTODO\nSUMMARY:C\nDTSTART:20270301T080000Z\nEND:VTODO\n" + a("DTSTART:20270301T090000Z"), "03-01T09:00 A"},
	} {
		t.Run(name, func(t *testing.T) {
			got := strings.Join(starts(t, newFile(t, vcalendar(c.events)).source, years(2027, 2027)), ", ")
			assert.Equal(t, c.want, strings.NewReplacer("2027-", "", ":00Z", "").Replace(got))
		})
	}
}

func TestDatesAndFloatingTimesFollowThePersonsClock(t *testing.T) {
	tokyo, w := zone(t, "Asia/Tokyo"), years(2027, 2027)
	w.Zone = tokyo
	f := newFile(t, vcalendar(a("DTSTART;VALUE=DATE:20270301"), b("DTSTART:20270301T090000", "DTEND:20270301T103000")))
	events, err := f.source.Events(t.Context(), w)
	require.NoError(t, err)
	require.Len(t, events, 2)
	at := func(day, hour, minute int) time.Time { return time.Date(2027, 3, day, hour, minute, 0, 0, tokyo) }
	assert.Equal(t, []time.Time{at(1, 0, 0), at(2, 0, 0), at(1, 9, 0), at(1, 10, 30)},
		[]time.Time{events[0].Start, events[0].End, events[1].Start, events[1].End})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := vcalendar(vevent("UID:a", `SUMMARY;LANGUAGE=fr:Café\, salle 2`, "DTSTART;TZID=Europe/Paris:20270301T090000", "RRULE:FREQ=DAILY;COUNT=1"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	windows, err := charmap.Windows1252.NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"BOM":                   "\uFEFF" + clean,
		"UTF-16":                utf16,
		"Windows-1252":          windows,
		"LF":                    strings.ReplaceAll(clean, "\r\n", "\n"),
		"CR":                    strings.ReplaceAll(clean, "\r\n", "\r"),
		"blank lines":           "\n" + strings.ReplaceAll(clean, "\r\n", "\r\r\n\n"),
		"trailing spaces":       strings.ReplaceAll(clean, "\r\n", " \r\n"),
		"no last line end":      strings.TrimSpace(clean),
		"text after the end":    clean + "<!-- cached -->\x1a",
		"lower case":            strings.NewReplacer("café", "Café", "europe/paris", "Europe/Paris").Replace(strings.ToLower(clean)),
		"a fold in a character": strings.Replace(clean, "é", "\xc3\r\n\t\xa9", 1),
		"a fold with no space":  strings.Replace(clean, "salle", "sa\r\nlle", 1),
		"a fold in an END":      strings.Replace(clean, "END:VCAL", "END:VCAL\r\n ", 1),
		"a fold in a name":      strings.Replace(clean, "DTSTART", "DTST\r\n ART", 1),
		"punctuated times":      strings.Replace(clean, "20270301T090000", "2027-03-01T09:00:00", 1),
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{"2027-03-01T08:00:00Z Café, salle 2"}, starts(t, newFile(t, text).source, years(2027, 2027)))
		})
	}
}

func TestBrokenFilesAreErrors(t *testing.T) {
	whole := vcalendar(meeting("A", monday))
	for text, want := range map[string]string{
		"":                     "empty",
		"<html>Sign in</html>": "not an iCalendar",
		strings.TrimSuffix(whole, "END:VCALENDAR\r\n"): "cut off",
		whole + whole[:60]: "cut off",
	} {
		_, err := newFile(t, text).Check(t.Context())
		assert.ErrorContains(t, err, want)
	}
}

func TestBadEventsAreListedOnceAndLoseNothing(t *testing.T) {
	for name, lines := range map[string][]string{
		"no DTSTART":           nil,
		"DTSTART is not":       {"DTSTART:20270231T090000Z"},
		"RRULE is not":         {"DTSTART:20270301T090000Z", "RRULE:FREQ=OFTEN"},
		"repeats too often":    {"DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY"},
		"too often to be":      {"DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY;COUNT=2000000000"},
		"time zone is unknown": {"DTSTART;TZID=Local:20270310T090000"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFile(t, vcalendar(a(lines...), meeting("Dentist", monday.Add(time.Hour))))
			look := f.Look(t)
			require.Equal(t, []string{"Dentist", "A"}, look.Titles())
			assert.Contains(t, look.Things[1].Problem, name)

			f.write(vcalendar(meeting("Dentist", monday.Add(time.Hour)), a(lines...)))
			again := f.Look(t)
			assert.Empty(t, again.Things)
			assert.Zero(t, again.Repeats)
		})
	}
}

func TestEndlessRulesAreBounded(t *testing.T) {
	for rule, want := range map[string]int{
		"FREQ=SECONDLY":                                5000,
		"FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30":        0,
		"FREQ=SECONDLY;BYSETPOS=2":                     0,
		"FREQ=SECONDLY;BYHOUR=9;BYMINUTE=0;BYSECOND=0": 365,
		"FREQ=HOURLY;INTERVAL=2;BYHOUR=1":              0,
		"FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=9":   0,
	} {
		got := starts(t, newFile(t, vcalendar(a("DTSTART:19700101T000000Z", "RRULE:"+rule))).source, years(2027, 2027))
		assert.Len(t, got, want, rule)
	}
}

func FuzzCalendar(f *testing.F) {
	f.Add(vcalendar(officeZone, a(`DTSTART;TZID="(UTC+01:00) Office, Annex":20270227T023000`, "DURATION:P1DT2H",
		"RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=1MO,-5FR;BYSETPOS=-1;BYHOUR=3", "EXDATE:20270301", "RDATE:20270309T110000Z/PT2H"),
		b("RECURRENCE-ID;RANGE=THISANDFUTURE:20270301T070000Z", "DTSTART:20270302", "DESCRIPTION:<b>x</b>")))
	f.Add(vcalendar(a("DTSTART:20200101", "DTEND:99991231", "RRULE:FREQ=YEARLY;BYWEEKNO=53,-1;BYYEARDAY=-366;WKST=SU;COUNT=90")))
	f.Fuzz(func(t *testing.T, text string) {
		file := newFile(t, text)
		if _, err := file.Drain(t.Context()); err != nil {
			require.NotContains(t, err.Error(), "json")
			return
		}
		file.write(text + "\r\n")
		require.Empty(t, file.Look(t).Things)
	})
}
