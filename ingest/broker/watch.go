package broker

import (
	"context"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/wait"
)

// watcher is a fetch that a broker holds open until it has news. Its answer is only a wake-up call.
// Cancelling one costs a connection, so it serves later Polls too while it watches the same positions.
type watcher struct {
	positions []position
	ended     <-chan struct{}
	cancel    context.CancelFunc
}

// watch returns when a broker may have news, or after wait.
func (c *Consumer) watch(ctx context.Context, plan map[string][]position, patience time.Duration) {
	// Each watcher ends before it signals, so one whose signal is dropped here is replaced below.
	select {
	case <-c.woken:
	default:
	}
	for address, positions := range plan {
		positions = slices.SortedFunc(slices.Values(positions), func(a, b position) int {
			return comparePartitions(a.Partition, b.Partition)
		})
		if w := c.watchers[address]; w != nil {
			if w.isWatching(positions) {
				continue
			}
			w.cancel()
		}
		life, cancel := context.WithCancel(c.client.life)
		c.watchers[address] = &watcher{positions: positions, ended: life.Done(), cancel: cancel}
		go func() {
			if _, err := c.client.fetch(life, address, newFetch(positions, patience, 1), patience); err != nil {
				_ = wait.For(life, retryPause) // a failure that matters shows again in the fetch that follows
			}
			replaced := life.Err() != nil
			cancel()
			if !replaced {
				wait.Wake(c.woken)
			}
		}()
	}
	select {
	case <-c.woken:
	case <-time.After(patience):
	case <-ctx.Done():
	}
}

func (w *watcher) isWatching(positions []position) bool {
	select {
	case <-w.ended:
		return false
	default:
		return slices.Equal(w.positions, positions)
	}
}
