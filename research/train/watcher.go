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

func (w Watcher) say(format string, args ...any) {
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
