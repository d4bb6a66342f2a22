package routine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/checkin"
)

// Whatever is accepted gives slots that move forward, never overlap and never share a label,
// here across a half-hour change of the clocks in either direction.
func FuzzCron(f *testing.F) {
	for _, seed := range []string{"*/20 * * * *", "*/20 1-2 * * *", "0 2,3 * * 0", "45 * * * *", "0 0 LW * *", "@hourly", "5 4 * * sun#L", "a b"} {
		f.Add(seed)
	}
	zone, err := time.LoadLocation("Australia/Lord_Howe")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, expression string) {
		if err := checkCron(expression); err != nil {
			require.ErrorIs(t, err, checkin.ErrInvalid)
			return
		}
		next := onCron(expression)
		for _, start := range []time.Time{time.Date(2027, time.April, 4, 0, 0, 0, 0, zone), time.Date(2027, time.October, 3, 0, 0, 0, 0, zone)} {
			last := slot{At: start}
			for range 20 {
				s := next(last.At)
				if s.At.IsZero() {
					break
				}
				require.True(t, s.At.After(last.At) && s.Label.After(last.Label) && s.Until.After(s.At) && !s.At.Before(last.Until), "%v after %v", s, last)
				last = s
			}
		}
	})
}
