package trim

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUnmappingLosesNoChangedPage(t *testing.T) {
	program, err := os.Open(os.Args[0])
	require.NoError(t, err)
	defer program.Close()
	mapPage := func() []byte {
		page, err := syscall.Mmap(int(program.Fd()), 0, os.Getpagesize(), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, syscall.Munmap(page)) })
		return page
	}
	// A loader changes some pages and then makes them read-only.
	relocated, variable, untouched := mapPage(), mapPage(), mapPage()
	relocated[1], variable[1] = 'r', 'v'
	require.NoError(t, syscall.Mprotect(relocated, syscall.PROT_READ))
	require.NoError(t, syscall.Mprotect(untouched, syscall.PROT_READ))

	unmapProgram()

	assert.Equal(t, "rvE", string([]byte{relocated[1], variable[1], untouched[1]}))
}
