//go:build !linux

package maildir

import "os"

// isBeingWritten has no way to tell on this system.
func isBeingWritten(*os.File) bool { return false }
