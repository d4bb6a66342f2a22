package routine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
	"github.com/checkins/checkins/checkin/routine"
	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/judge/process"
)

// step divides every zone's offset and every time in the simulated year.
const step = 15 * time.Minute

// rulebook states the rules afresh, as someone who looks at a wall clock every quarter of an
// hour would follow them. It shares no code and no method with the package.
type rulebook struct {
	settings routine.Settings
	// wall is the furthest that the clock has got, so a repeated hour brings nothing new.
	wall time.Time
	// began is when each occasion was first seen, and done holds those that were dealt with.
	began map[occasion]time.Time
	done  map[occasion]bool
}

type occasion struct {
	key  process.Key
	name string
}

var yearCrons = []routine.Custom{
	{Slug: "skipped-in-spring", Cron: "30 2 * * *"},
	{Slug: "twice-in-autumn", Cron: "30 1 * * 0"},
	{Slug: "fridays-and-13ths", Cron: "0 0 13 * FRI"},
}

func minutes(t checkin.TimeOfDay) time.Duration { return time.Duration(t) * time.Minute }

func (r *rulebook) since(o occasion, now time.Time) time.Duration {
	if _, seen := r.began[o]; !seen {
		r.began[o] = now
	}
	return now.Sub(r.began[o])
}

// open lists the occasions that may fire now.
func (r *rulebook) open(now time.Time) (open []occasion) {
	wall := time.Date(now.Year(), now.Month(), now.Day(), now.Hour(), now.Minute(), 0, 0, time.UTC)
	if wall.After(r.wall) {
		r.wall = wall
	}
	dateAfter := func(d time.Duration) time.Time { return r.wall.Add(-d).Truncate(24 * time.Hour) }
	on := func(key process.Key, date time.Time) occasion { return occasion{key, date.Format(time.DateOnly)} }

	today := dateAfter(minutes(r.settings.DayStart))
	open = append(open, on(morning, today))
	if r.wall.Sub(today) >= 18*time.Hour {
		open = append(open, on(evening, today))
		if today.AddDate(0, 0, 1).Month() != today.Month() {
			open = append(open, on(monthly, today))
		}
	}
	for back := range 3 {
		if friday := today.AddDate(0, 0, -back); friday.Weekday() == time.Friday && r.wall.Sub(friday) >= 19*time.Hour {
			open = append(open, on(weekly, friday))
		}
	}

	from, to := minutes(r.settings.Active.From), minutes(r.settings.Active.To)
	if to <= from {
		to += 24 * time.Hour
	}
	if date := dateAfter(from); r.wall.Sub(date) < to {
		nth := int(r.since(on("active hours", date), now).Minutes()) / r.settings.HourlyMinutes
		open = append(open, occasion{hourly, fmt.Sprint(date.Format(time.DateOnly), " ", nth)})
	}

	custom := func(slug string, date time.Time, chosen bool) {
		if o := on(routine.CustomKey(slug), date); chosen && r.since(o, now) < 12*time.Hour {
			open = append(open, o)
		}
	}
	custom("skipped-in-spring", dateAfter(150*time.Minute), true)
	custom("twice-in-autumn", dateAfter(90*time.Minute), dateAfter(90*time.Minute).Weekday() == time.Sunday)
	custom("fridays-and-13ths", dateAfter(0), dateAfter(0).Day() == 13 || dateAfter(0).Weekday() == time.Friday)
	return open
}

// tally is what fired, as "time key", and how many of each routine's times were skipped.
type tally struct {
	mu      sync.Mutex
	fired   []string
	skipped map[process.Key]int
}

func (y *tally) fire(at time.Time, key process.Key) {
	y.fired = append(y.fired, at.UTC().Format("2006-01-02 15:04 ")+string(key))
}

func (y *tally) hear(_ context.Context, _ string, run routine.Run) {
	y.mu.Lock()
	defer y.mu.Unlock()
	if run.Outcome == routine.Skipped {
		y.skipped[run.Key] += run.Missed
	} else {
		y.fire(run.At, run.Key)
	}
}

func TestASimulatedYearFiresExactlyAsTheRulesSay(t *testing.T) {
	hours := func(from, to int) routine.Hours {
		return routine.Hours{From: checkin.At(from, 0), To: checkin.At(to, 0)}
	}
	for seed, place := range []struct {
		zone     string
		settings routine.Settings
	}{
		{"Europe/Berlin", routine.Settings{DayStart: checkin.At(2, 30), HourlyMinutes: 60, Active: hours(0, 4)}},
		{"America/New_York", routine.Settings{DayStart: checkin.At(1, 30), HourlyMinutes: 90, Active: hours(23, 3)}},
		{"America/Santiago", routine.Settings{DayStart: checkin.At(0, 0), HourlyMinutes: 480, Active: hours(0, 0)}},
		{"Australia/Lord_Howe", routine.Settings{DayStart: checkin.At(4, 0), HourlyMinutes: 45, Active: hours(2, 4)}},
		{"Asia/Kathmandu", routine.Settings{DayStart: checkin.At(4, 0), HourlyMinutes: 240, Active: hours(7, 23)}},
	} {
		t.Run(place.zone, func(t *testing.T) {
			t.Parallel()
			zone, err := time.LoadLocation(place.zone)
			require.NoError(t, err)
			want, got := simulateYear(t, zone, place.settings, rand.New(rand.NewPCG(uint64(seed), 2027)))

			slices.Sort(want.fired)
			slices.Sort(got.fired)
			require.Greater(t, len(want.fired), 1500)
			for i := range min(len(want.fired), len(got.fired)) {
				require.Equal(t, want.fired[i], got.fired[i], "firing %d", i)
			}
			assert.Equal(t, len(want.fired), len(got.fired))
			assert.Positive(t, want.skipped[evening])
			assert.Equal(t, want.skipped, got.skipped)
		})
	}
}

func simulateYear(t *testing.T, zone *time.Location, settings routine.Settings, random *rand.Rand) (want, got *tally) {
	ctx, db := t.Context(), memstore.New()
	now := time.Date(2027, time.January, 1, 12, 0, 0, 0, zone)
	want, got = &tally{skipped: map[process.Key]int{}}, &tally{skipped: map[process.Key]int{}}
	start := func() (*checkin.CheckIns, *routine.Owner) {
		do := returning(routine.Result{}, nil)
		opts := routine.Options{Pace: -1, OnRun: got.hear, Work: routine.Work{Plan: do, Journal: do, Evening: do, Weekly: do, Monthly: do, Hourly: do}}
		for _, custom := range yearCrons {
			opts.Declared = append(opts.Declared, routine.Declared{Custom: custom, Do: do})
		}
		job, err := routine.New(opts)
		require.NoError(t, err)
		engine, err := checkin.New(checkin.Options{
			Store: db, Connect: checkin.Only(checkin.Person{Zone: zone}), Jobs: []checkin.Job{job}, Now: func() time.Time { return now },
		})
		require.NoError(t, err)
		return engine, job.For(engine.For("me"))
	}
	first, mine := start()
	second, _ := start()
	_, err := mine.ChangeSettings(ctx, routine.SettingsChange{DayStart: &settings.DayStart, HourlyMinutes: &settings.HourlyMinutes, Active: &settings.Active})
	require.NoError(t, err)
	_, err = mine.Change(ctx, monthly, routine.Change{On: new(true)})
	require.NoError(t, err)

	rules := &rulebook{settings: settings, began: map[occasion]time.Time{}, done: map[occasion]bool{}}
	for before := now.AddDate(0, 0, -2); !before.After(now); before = before.Add(step) {
		for _, o := range rules.open(before) {
			rules.done[o] = true // It was past when the routines were turned on.
		}
	}
	waiting := map[occasion]bool{}
	var downUntil time.Time
	for end := now.AddDate(1, 0, 0); now.Before(end) || len(waiting) > 0; {
		if now = now.Add(step); now.After(downUntil) && random.IntN(300) == 0 {
			longest := []int{8, 8, 100, 100, 700}[random.IntN(5)]
			downUntil = now.Add(step * time.Duration(random.IntN(longest)))
			first, _ = start()
		}
		open := rules.open(now)
		for _, o := range open {
			if !rules.done[o] {
				waiting[o] = true
			}
		}
		if now.Before(downUntil) {
			continue
		}
		for o := range waiting {
			if rules.done[o] = true; slices.Contains(open, o) {
				want.fire(now, o.key)
			} else {
				want.skipped[o.key]++
			}
		}
		clear(waiting)
		require.NoError(t, []*checkin.CheckIns{first, second}[random.IntN(2)].Tick(ctx))
	}
	return want, got
}
