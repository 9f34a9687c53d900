package inference

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestCallersShareTheWorkersAndGetTheirFirstError(t *testing.T) {
	shared := make(workers, 3)
	var running, done atomic.Int64
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			err := shared.each(10, func(task int) error {
				if running.Add(1) > 3 {
					t.Error("more tasks ran at once than there are workers")
				}
				time.Sleep(time.Millisecond)
				running.Add(-1)
				done.Add(1)
				if task < 4 {
					return nil
				}
				return fmt.Errorf("task %d", task)
			})
			if err == nil || err.Error() != "task 4" {
				t.Errorf("got %v", err)
			}
		})
	}
	callers.Wait()
	if done.Load() != 40 {
		t.Errorf("%d tasks ran", done.Load())
	}
}
