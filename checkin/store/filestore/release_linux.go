package filestore

import (
	"syscall"

	bolt "go.etcd.io/bbolt"
)

// releasePages is only advice, so its error is dropped. The mapping is shared and read-only,
// and cannot move while tx is open.
func releasePages(tx *bolt.Tx) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED)
}
