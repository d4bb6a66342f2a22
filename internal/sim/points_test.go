package sim_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/sim"
)

// Each commit of a run without other faults is struck in turn. A quick test gives each commit
// a crash before or after it; from 1,000 runs on, each meets every mishap.
func TestAMishapAtEveryCommit(t *testing.T) {
	fair := sim.Scenario{Seed: *first, People: 1, Engines: []sim.Driver{sim.ByTick}, Rounds: 1, Storm: 8 * time.Hour, Events: 30, Fair: true}
	mishaps := []sim.Mishap{sim.CrashBefore, sim.CrashAfter}
	if *runs >= 1000 {
		mishaps = sim.Mishaps()
	}
	for _, mishap := range mishaps {
		t.Run(string(mishap), func(t *testing.T) {
			t.Parallel()
			s := fair
			for s.Mishap, s.MishapAt = mishap, 1; ; s.MishapAt++ {
				if result := play(t, fmt.Sprintf("-seed %d, commit %d", s.Seed, s.MishapAt), s); result.Seen[string(mishap)] == 0 {
					t.Logf("%d commits: %v", s.MishapAt-1, result.Seen)
					break
				}
			}
			assert.Greater(t, s.MishapAt, 1)
		})
	}
}
