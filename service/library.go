package service

import (
	"context"
	"sync"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
)

// library chooses and loads models. It sees the models folder as it was at the last refresh.
type library struct {
	ctx     context.Context // loading is the one step that a long run repeats, so it is where a run is cancelled
	runtime Runtime
	dir     string
	// refused, if set, is told of a bundle that does not load, and the next best version serves in its place.
	refused func(error)

	mu      sync.Mutex
	catalog *catalog.Catalog
	shelf   map[shelfKey]*shelved
}

type shelfKey struct {
	model     string
	firstDate market.Date
	starter   bool
}

func keyOf(v catalog.Version) shelfKey { return shelfKey{v.Model, v.FirstDate, v.Starter} }

// shelved is one attempt to load a version.
type shelved struct {
	once    sync.Once
	from    catalog.Version
	version *engine.Version
	model   LoadedModel
	err     error
	used    bool
}

// For implements engine.Models.
func (l *library) For(model string, day market.Date) (*engine.Version, error) {
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	candidates := l.catalog.For(model, day)
	for _, candidate := range candidates {
		if s := l.take(candidate); s.err == nil || l.refused == nil {
			return s.version, s.err
		}
	}
	missing := &engine.NoVersionError{Refused: len(candidates) > 0}
	for _, later := range l.catalog.For(model, market.MaxDate) {
		if missing.Earliest == 0 || later.FirstDate < missing.Earliest {
			missing.Earliest = later.FirstDate
		}
	}
	return nil, missing
}

func (l *library) take(v catalog.Version) *shelved {
	l.mu.Lock()
	s := l.shelf[keyOf(v)]
	if s == nil {
		s = &shelved{from: v}
		l.shelf[keyOf(v)] = s
	}
	s.used = true
	l.mu.Unlock()
	l.load(s)
	return s
}

func (l *library) load(s *shelved) {
	s.once.Do(func() {
		b, err := s.from.Open()
		if err == nil {
			s.version, s.model, err = loadVersion(l.runtime, b, s.from.Starter)
		}
		if s.err = err; err != nil && l.refused != nil {
			l.refused(err)
		}
	})
}

// preload loads the models' versions for a day side by side. Errors wait for For.
func (l *library) preload(models []string, day market.Date) {
	var loading sync.WaitGroup
	for _, model := range models {
		loading.Go(func() { _, _ = l.For(model, day) })
	}
	loading.Wait()
}

// refresh reads the models folder again. It frees versions that were not used since the last time,
// and gives those that failed another chance.
func (l *library) refresh() error {
	current, err := catalog.Read(l.dir)
	if err != nil {
		return err
	}
	kept := map[shelfKey]*shelved{}
	for _, v := range current.Versions() {
		s := l.shelf[keyOf(v)]
		if v.Retired || s == nil || s.err != nil || !s.used {
			continue
		}
		if b, err := v.Open(); err != nil || b.Hash != s.version.Hash {
			successor := &shelved{from: v}
			if l.load(successor); successor.err == nil { // or else the one in memory serves on
				s = successor
			}
		}
		s.used, kept[keyOf(v)] = false, s
	}
	for key, s := range l.shelf {
		if kept[key] != s && s.model != nil {
			s.model.Close()
		}
	}
	l.catalog, l.shelf = current, kept
	return nil
}

func (l *library) close() {
	for _, s := range l.shelf {
		if s.model != nil {
			s.model.Close()
		}
	}
	clear(l.shelf)
}
