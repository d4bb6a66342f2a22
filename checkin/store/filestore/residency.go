package filestore

import (
	"sync/atomic"

	bolt "go.etcd.io/bbolt"
)

const (
	maxResident = 4 << 20
	// lookupCost is about what finding one key brings into memory.
	lookupCost = 4 << 10
)

// residency keeps the process small. Every mapped page that was ever read would count as
// its memory, so the pages go back to the system's cache after each few megabytes.
type residency struct{ touched atomic.Int64 }

func (r *residency) touch(tx *bolt.Tx, bytes int) {
	if r.touched.Add(int64(bytes)) > maxResident {
		r.touched.Store(0)
		releasePages(tx)
	}
}
