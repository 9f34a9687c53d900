//go:build !linux && !darwin

package catalog

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
