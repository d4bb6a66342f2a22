package trim

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// unmapProgram leaves the program's read-only pages to the system's file cache, from which those
// that are still needed come back. Most were touched once, by the start of an SDK that is not in use.
// It is only a saving, so a failure is ignored.
func unmapProgram() {
	program, _ := os.Executable()
	mappings, _ := os.ReadFile("/proc/self/smaps")
	var from, to uintptr
	var readOnly bool
	for line := range strings.Lines(string(mappings)) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 2:
		case !strings.HasSuffix(fields[0], ":"):
			_, err := fmt.Sscanf(fields[0], "%x-%x", &from, &to)
			readOnly = err == nil && !strings.Contains(fields[1], "w") && strings.HasSuffix(line, " "+program+"\n") && program != ""
		// An anonymous page was changed by the loader or a debugger, and the file could not bring it back.
		case readOnly && fields[0] == "Anonymous:" && fields[1] == "0":
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, syscall.MADV_DONTNEED)
		}
	}
}
