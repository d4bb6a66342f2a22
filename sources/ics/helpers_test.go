package ics_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/ics"
	"github.com/checkins/checkins/sources/sourcetest"
)

const day = 24 * time.Hour

// monday is the time at which the tests' watches start.
var monday = time.Date(2027, 3, 1, 8, 0, 0, 0, time.UTC)

func stamp(t time.Time) string { return t.UTC().Format("20060102T150405Z") }

func vevent(lines ...string) string {
	return "BEGIN:VEVENT\r\n" + strings.Join(lines, "\r\n") + "\r\nEND:VEVENT\r\n"
}

// meeting is an event of one hour whose UID is its title.
func meeting(title string, start time.Time, more ...string) string {
	return vevent(append([]string{"UID:" + title, "SUMMARY:" + title, "DTSTART:" + stamp(start), "DURATION:PT1H"}, more...)...)
}

func vcalendar(parts ...string) string {
	return "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n" + strings.Join(parts, "") + "END:VCALENDAR\r\n"
}

func zone(t testing.TB, name string) *time.Location {
	loc, err := time.LoadLocation(name)
	require.NoError(t, err)
	return loc
}

type calendarFile struct {
	*sourcetest.Driver
	t      testing.TB
	path   string
	source *ics.Source
}

func newFile(t testing.TB, text string) *calendarFile {
	f := &calendarFile{t: t, path: filepath.Join(t.TempDir(), "home.ics")}
	var err error
	f.source, err = ics.New(ics.Options{Location: f.path})
	require.NoError(t, err)
	f.Driver = &sourcetest.Driver{Source: f.source, Clock: func() time.Time { return monday }}
	f.write(text)
	return f
}

func (f *calendarFile) write(text string) {
	require.NoError(f.t, os.WriteFile(f.path, []byte(text), 0o600))
}

// starts lists the events of a window as "start title", the start in UTC or as a date.
func starts(t testing.TB, source *ics.Source, w sources.Window) []string {
	events, err := source.Events(t.Context(), w)
	require.NoError(t, err)
	var lines []string
	for _, e := range events {
		start := e.Start.UTC().Format(time.RFC3339)
		if e.AllDay {
			start = e.Start.Format(time.DateOnly)
		}
		lines = append(lines, start+" "+e.Title)
	}
	return lines
}

func years(first, last int) sources.Window {
	return sources.Window{
		From: time.Date(first, 1, 1, 0, 0, 0, 0, time.UTC), To: time.Date(last+1, 1, 1, 0, 0, 0, 0, time.UTC), Zone: time.UTC,
	}
}

// busy is a calendar of n events over the next 100 days, of which every tenth repeats.
func busy(n int, stamped time.Time) string {
	events := make([]string, n)
	for i := range events {
		more := []string{"DTSTAMP:" + stamp(stamped), "LOCATION:Room 4", "DESCRIPTION:" + strings.Repeat("Bring the figures. ", 10)}
		if i%10 == 0 {
			more = append(more, "RRULE:FREQ=WEEKLY")
		}
		events[i] = meeting(fmt.Sprint("Meeting ", i), monday.Add(day+time.Duration(i)*(100*day/time.Duration(n))), more...)
	}
	return vcalendar(events...)
}
