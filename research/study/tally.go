package study

import (
	"fmt"
	"sync"

	"github.com/dailyalpha/dailyalpha/research/train"
)

// tally counts the fits that are done, and tells the watcher.
type tally struct {
	watcher train.Watcher
	mu      sync.Mutex
	fits    []train.Fit
	total   int
}

func (t *tally) add(fit train.Fit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.fits = append(t.fits, fit); t.watcher.Progress != nil {
		t.watcher.Progress("fitting", len(t.fits), t.total)
	}
}

// say may be called only while no fit is under way.
func (t *tally) say(format string, args ...any) {
	if t.watcher.Say != nil {
		t.watcher.Say(fmt.Sprintf(format, args...))
	}
}

// resumed returns how many of the fits from an index on were an earlier run's.
func (t *tally) resumed(from int) (n int) {
	for _, fit := range t.fits[from:] {
		if fit.Resumed {
			n++
		}
	}
	return n
}
