// Package parallel spreads independent jobs over the machine's cores.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Try runs jobs 0 to n − 1, one a core at a time. It returns the error of the lowest job that failed,
// so that the result does not depend on timing.
func Try(n int, job func(i int) error) error {
	problems := make([]error, n)
	Do(n, func(i int) { problems[i] = job(i) })
	for _, err := range problems {
		if err != nil {
			return err
		}
	}
	return nil
}

// Do is Try for jobs that cannot fail.
func Do(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			job(i)
			return nil
		})
	}
	_ = group.Wait()
}
