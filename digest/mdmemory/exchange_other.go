//go:build !linux && !darwin

package mdmemory

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
