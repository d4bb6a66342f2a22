package main

import (
	"fmt"
	"os"
	"time"
)

// pace is how long some pieces of work took.
type pace struct {
	count int
	took  time.Duration
}

func timePace(count int, work func() error) (pace, error) {
	began := time.Now()
	err := work()
	return pace{count, time.Since(began)}, err
}

func (p pace) perSecond() float64 { return float64(p.count) / p.took.Seconds() }

func (p pace) String() string {
	return fmt.Sprintf("%.0f a second (%d in %s)", p.perSecond(), p.count, p.took.Round(time.Millisecond))
}

// peakMemory is the most that this process has had resident.
func peakMemory() string {
	peak, err := memoryOf(os.Getpid(), residentPeak)
	if err != nil {
		return "known only on Linux"
	}
	return peak.String()
}
