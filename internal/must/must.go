// Package must keeps tests readable where a step is not expected to fail.
package must

import (
	"strings"
	"testing"
	"time"
)

// Get returns a call's value, and panics at its error, which fails the test with the place.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do panics at an error.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}

// Fail ends the test unless err mentions each of the parts.
func Fail(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, and want one that says %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, and want one that says %q", err, part)
		}
	}
}

// Eventually ends the test unless a condition comes to hold. The deadline is only there for a test that is broken.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}
