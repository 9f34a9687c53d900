package inference

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// workers limits how many tasks run at once, over all callers, to its capacity.
type workers chan struct{}

// each runs tasks 0 to count-1 and returns the error of the first, by number, that failed.
// A task must not call each.
func (w workers) each(count int, task func(int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(count, cap(w)) {
		running.Go(func() {
			// The place is kept from task to task: waking another thread can take as long as a tile.
			w <- struct{}{}
			defer func() { <-w }()
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				errs[i] = task(i)
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}
