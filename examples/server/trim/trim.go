// Package trim keeps a process that mostly sleeps small. A host does not need it to use the library.
package trim

import (
	"context"
	"runtime/debug"
	"time"
)

// calm is how long nothing must happen before memory is given back.
const calm = time.Second

// Trimmer gives memory back after a burst of work.
type Trimmer struct{ busy chan struct{} }

// New starts nothing.
func New() Trimmer { return Trimmer{make(chan struct{}, 1)} }

// Busy says that work was done. It never blocks.
func (t Trimmer) Busy() {
	select {
	case t.busy <- struct{}{}:
	default:
	}
}

// Run trims at once, and then whenever work has calmed down, until ctx ends.
func (t Trimmer) Run(ctx context.Context) error {
	quiet := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-t.busy:
			quiet.Reset(calm)
		case <-quiet.C:
			debug.FreeOSMemory()
			unmapProgram()
		}
	}
}
