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
	Setup
	ctx context.Context // choosing is the one step that a long run repeats, so it is where a run is cancelled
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

// shelved is a version whose manifest has been read, and which may have been loaded.
type shelved struct {
	mu      sync.Mutex
	version *engine.Version
	model   LoadedModel
	err     error
	used    bool // to predict, since the last refresh
}

// For implements engine.Models.
func (l *library) For(model string, day market.Date, load bool) (*engine.Version, error) {
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	candidates := l.catalog.For(model, day)
	for _, candidate := range candidates {
		if version, err := l.take(l.entry(candidate), candidate, load); err == nil || l.refused == nil {
			return version, err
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

func (l *library) entry(v catalog.Version) *shelved {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shelf[keyOf(v)] == nil {
		l.shelf[keyOf(v)] = &shelved{}
	}
	return l.shelf[keyOf(v)]
}

func (l *library) take(s *shelved, from catalog.Version, load bool) (*engine.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return nil, s.err
	}
	if s.version == nil {
		s.version, s.err = l.open(from)
	}
	if s.used = s.used || load; s.err == nil && load && s.model == nil {
		s.model, s.err = l.Runtime.Load(s.version.Bundle)
		s.version.Predictor = s.model
	}
	if s.err != nil && l.refused != nil {
		l.refused(s.err)
	}
	return s.version, s.err
}

func (l *library) open(from catalog.Version) (*engine.Version, error) {
	b, err := from.Open()
	if err != nil {
		return nil, err
	}
	return engine.NewVersion(b, from.Starter, l.SetNamed)
}

// versions returns every version of the models whose manifest can be read. The others fail when they are chosen.
func (l *library) versions(models []string) []*engine.Version {
	var versions []*engine.Version
	for _, model := range models {
		for _, v := range l.catalog.For(model, market.MaxDate) {
			if version, err := l.take(l.entry(v), v, false); err == nil {
				versions = append(versions, version)
			}
		}
	}
	return versions
}

// preload loads the models' versions for a day side by side. Errors wait for For.
func (l *library) preload(models []string, day market.Date) {
	var loading sync.WaitGroup
	for _, model := range models {
		loading.Go(func() { _, _ = l.For(model, day, true) })
	}
	loading.Wait()
}

// refresh reads the models folder again. It frees versions that have not predicted since the last time,
// and gives those that failed another chance.
func (l *library) refresh() error {
	current, err := catalog.Read(l.Workspace.ModelsDir())
	if err != nil {
		return err
	}
	kept := map[shelfKey]*shelved{}
	for _, v := range current.Versions() {
		s := l.shelf[keyOf(v)]
		if v.Retired || s == nil || s.model == nil || !s.used {
			continue
		}
		if b, err := v.Open(); err != nil || b.Hash != s.version.Hash {
			successor := &shelved{}
			if _, err := l.take(successor, v, true); err == nil { // or else the one in memory serves on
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
