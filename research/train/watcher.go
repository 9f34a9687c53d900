package train

import (
	"fmt"
	"sync"
)

// Watcher is told how a run goes, by one goroutine at a time. Either function may be nil.
type Watcher struct {
	Say      func(line string)
	Progress func(doing string, done, total int)
}

var watching sync.Mutex

// Sayf says a formatted line.
func (w Watcher) Sayf(format string, args ...any) {
	if w.Say != nil {
		watching.Lock()
		defer watching.Unlock()
		w.Say(fmt.Sprintf(format, args...))
	}
}

func (w Watcher) progress(doing string, done, total int) {
	if w.Progress != nil {
		watching.Lock()
		defer watching.Unlock()
		w.Progress(doing, done, total)
	}
}

// Tally counts the fits that are done, and tells the watcher. Fits may be read only while none is under way.
type Tally struct {
	Watcher
	Fits  []Fit
	Total int
	mu    sync.Mutex
}

// Add may be called from any goroutine.
func (t *Tally) Add(fit Fit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Fits = append(t.Fits, fit)
	t.progress("fitting", len(t.Fits), t.Total)
}
