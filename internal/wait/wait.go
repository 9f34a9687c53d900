// Package wait has the two ways in which the drivers' loops wait and are woken.
package wait

import (
	"context"
	"time"
)

// For returns when the period has passed or the context has ended, with the context's error.
func For(ctx context.Context, period time.Duration) error {
	select {
	case <-time.After(period):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Wake wakes whoever waits, now or next, on a channel with room for one.
func Wake(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
