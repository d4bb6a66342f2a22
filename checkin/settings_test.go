package checkin_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/checkintest"
	"github.com/checkins/checkins/checkin/store"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge"
)

func (w world) setJSON(text string) error {
	var change checkin.SettingsChange
	if err := json.Unmarshal([]byte(text), &change); err != nil {
		return err
	}
	return w.Me.ChangeSettings(w.ctx, change)
}

func TestABadSettingNamesItsCauseAndChangesNothing(t *testing.T) {
	run(t, func(t *testing.T, w world) {
		before := w.status()
		for change, cause := range map[string]string{
			`{"on":false,"everyMinutes":14}`:                  "everyMinutes",
			`{"monthlyLimitUsd":5,"timeZone":"Mars/Olympus"}`: "Mars/Olympus",
			`{"timeZone":"Local"}`:                            "not a time zone",
			`{"on":false,"monthlyLimitUsd":-1}`:               "limit",
			`{"dailyLimit":-1}`:                               "dailyLimit",
			`{"quiet":{"from":"25:00","to":"07:00"}}`:         "25:00",
			`{"quiet":{"from":"22:00"}}`:                      "both from and to",
		} {
			err := w.setJSON(change)
			require.ErrorIs(t, err, checkin.ErrInvalid, change)
			require.ErrorContains(t, err, cause)
		}
		assert.Equal(t, before, w.status())

		require.NoError(t, w.setJSON(`{"quiet":null,"monthlyLimitUsd":null}`))
		assert.Nil(t, w.status().Quiet)
		assert.Nil(t, w.status().MonthlyLimit)
		assert.Equal(t, 30, w.status().EveryMinutes)
	})
}

func TestQuietHoursFollowThePersonsClock(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.set(checkin.SettingsChange{TimeZone: new("Asia/Tokyo")})
		for _, step := range []struct {
			utcHour, minute int
			state           checkin.State
		}{{12, 59, checkin.StateWatching}, {13, 0, checkin.StateQuiet}, {21, 59, checkin.StateQuiet}, {22, 0, checkin.StateWatching}} {
			w.until(step.utcHour, step.minute)
			assert.Equal(t, step.state, w.status().State, step)
		}
	})
}

func TestQuietHoursEndOnceWhenClocksChange(t *testing.T) {
	// In 2000, Berlin skipped 02:00 to 03:00 on 26 March, and repeated that hour on 29 October.
	for night, end := range map[string]string{"2000-03-25": "01:00", "2000-10-28": "00:30"} {
		run(t, func(t *testing.T, w world) {
			w.Stop()
			w.AdvanceTo(must(time.Parse(time.DateOnly, night)).Add(22 * time.Hour))
			require.NoError(t, w.setJSON(`{"timeZone":"Europe/Berlin","quiet":{"from":"22:00","to":"2:30"}}`))
			must(w.Me.AddOrder(w.ctx, flightOrder))
			w.Start()
			var changes []string
			for state := checkin.StateQuiet; time.Now().UTC().Hour() != 5; w.Advance(time.Minute) {
				if now := w.status().State; now != state {
					state, changes = now, append(changes, time.Now().UTC().Format("15:04"))
				}
			}
			assert.Equal(t, []string{end}, changes)
		})
	}
}

func TestATimeOfDayComesOnceEveryDayInAnyZone(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Asia/Kolkata"} {
		zone := must(time.LoadLocation(name))
		for date := time.Date(2027, 1, 1, 12, 0, 0, 0, zone); date.Year() == 2027; date = date.AddDate(0, 0, 1) {
			for _, at := range []checkin.TimeOfDay{checkin.At(0, 0), checkin.At(0, 30), checkin.At(1, 45), checkin.At(2, 15), checkin.At(23, 30)} {
				wall, moment := date.Format("2006-01-02 ")+at.String(), at.On(date, 0)
				require.GreaterOrEqual(t, moment.Format("2006-01-02 15:04"), wall, name)
				for _, before := range []time.Duration{time.Minute, 30 * time.Minute, time.Hour} {
					require.Less(t, moment.Add(-before).Format("2006-01-02 15:04"), wall, name)
				}
			}
		}
	}
}

func TestWithoutAZoneThereAreNoQuietHoursAndTheDoctorSaysSo(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.until(23, 0)
		assert.Equal(t, checkin.StateWatching, w.status().State)
		assert.Contains(t, must(w.Me.Doctor(w.ctx)).Checks,
			checkin.Check{Name: "time zone", Problem: "Your time zone is not known, so there are no quiet hours.", Fix: "Set your time zone."})
	}, func(h *checkintest.Harness) { h.Person.Zone = nil })
}

func TestNewNamesTheBadOption(t *testing.T) {
	connect, unpriced := checkin.Only(checkin.Person{}), judge.Spec{Name: "unheard-of"}
	for cause, options := range map[string]checkin.Options{
		"Options.Store":   {Connect: connect},
		"Options.Connect": {Store: memstore.New()},
		"Options.Judge":   {Store: memstore.New(), Connect: connect, Judge: judge.New(&checkintest.Model{}, unpriced)},
		"Options.Models":  {Store: memstore.New(), Connect: connect, Models: judge.Tiers{High: judge.Priced{Model: &checkintest.Model{}, Spec: unpriced}}},
		"Options.Jobs":    {Store: memstore.New(), Connect: connect, Jobs: []checkin.Job{&morningJob{}, &morningJob{}}},
	} {
		_, err := checkin.New(options)
		require.ErrorContains(t, err, cause)
	}
}

func TestABadOwnerIDIsRefused(t *testing.T) {
	run(t, func(t *testing.T, w world) {
		for _, id := range []string{"", "a\x00b", "\xff", store.HostOwner} {
			_, err := w.Engine.For(id).AddOrder(w.ctx, flightOrder)
			require.ErrorIs(t, err, checkin.ErrInvalid)
		}
	})
}

func TestWorkWaitsWhileTheHostCannotConnect(t *testing.T) {
	watching(t, func(t *testing.T, w world) {
		w.Stop()
		connect, back := w.Options.Connect, time.Now().Add(time.Hour)
		w.Options.Connect = func(ctx context.Context, owner string) (checkin.Person, error) {
			if time.Now().Before(back) {
				return checkin.Person{}, errors.New("the accounts table is locked")
			}
			return connect(ctx, owner)
		}
		w.Start()
		w.arrive(delay(1))
		_, err := w.Me.Look(w.ctx)
		require.ErrorContains(t, err, "accounts table is locked")
		w.Advance(71 * time.Minute)
		assert.Len(t, w.Phone.Matches(), 1)
	})
}

func TestEventsReportWhatHappened(t *testing.T) {
	events := make(chan checkin.Event, 100)
	watching(t, func(t *testing.T, w world) {
		w.arrive(delay(1))
		w.Inbox.Fail(errors.New("down"))
		w.look()
		byKind := map[checkin.EventKind]checkin.Event{}
		for len(events) > 0 {
			event := <-events
			byKind[event.Kind] = event
		}
		assert.Equal(t, checkin.Event{Kind: checkin.EventQuestion, Owner: "me", Name: "checkin", Things: 1, Cost: 0.01}, byKind[checkin.EventQuestion])
		assert.Equal(t, "phone", byKind[checkin.EventNotice].Name)
		assert.Equal(t, 1, byKind[checkin.EventPeek].Things)
		assert.Equal(t, "inbox", byKind[checkin.EventFailure].Name)
		assert.EqualError(t, byKind[checkin.EventLook].Err, "down")
	}, costing(0.01), func(h *checkintest.Harness) { h.Options.OnEvent = func(e checkin.Event) { events <- e } })
}
