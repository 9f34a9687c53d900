package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Scorer turns a panel into runs. What it remembers between calls only saves time. It is for one goroutine.
type Scorer struct {
	Universe config.Universe
	Models   Models
	ICs      *aggregate.ICCache
	Provider string
	// Arithmetic names whatever, beside a bundle and its inputs, decides the bits of a prediction.
	Arithmetic string

	expected  market.Calendar
	ahead     map[features.Set]*ahead
	latest    map[string]opinion // by model
	universes map[market.Date]keptUniverse
	// trace hashes the universes and bundles that the run under way has used.
	trace struct{ data, models uint64 }
}

// View is the market as one run sees it.
type View struct {
	Panel    *panel.Panel
	Date     market.Date
	Kind     run.Kind
	AsOf     time.Time
	coverage coverage
}

// AtClose returns the view of a day's final.
func AtClose(p *panel.Panel, day market.Date) View {
	return View{Panel: p, Date: day, Kind: run.Final, AsOf: day.Close(), coverage: finalCoverage(p, day)}
}

// Expect tells of the days whose finals will be asked for next, in order. Knowing them only saves time.
func (s *Scorer) Expect(p *panel.Panel, signals []Signal, days market.Calendar) {
	if s.expected = days; len(days) > 1 && len(p.Calendar().Between(days[0], days[len(days)-1])) == len(days) {
		for _, signal := range signals {
			s.Prepare(p, signal, days...)
		}
	}
}

// Score returns a signal's sealed run.
func (s *Scorer) Score(view View, signal Signal) (*run.Run, error) {
	p, day := view.Panel, view.Date
	if _, err := p.Days(day, 1); err != nil {
		return nil, err
	}
	opinions, err := s.voters(signal, day)
	if err != nil {
		return nil, err
	}
	u, err := features.UniverseOn(p, day, s.Universe)
	if err != nil {
		return nil, err
	}
	s.trace.data, s.trace.models = u.Digest, 0
	s.traceModels(opinions)
	s.identify(p, u, opinions)
	s.form(p, u, opinions, func(string) market.Calendar { return s.expected })
	if s.remember(opinions); view.Kind == run.Final && signal.weighsByIC() {
		s.keepScores(signal.label, opinions)
	}
	if !slices.ContainsFunc(opinions, opinion.counts) {
		return nil, noModelError(signal, day, opinions)
	}
	r := &run.Run{
		Header: run.Header{
			Signal: signal.Name, Definition: signal.definition, Date: day, Kind: view.Kind, AsOf: view.AsOf,
			Coverage: view.coverage.share(), Missing: view.coverage.missing, Provider: s.Provider,
			Degraded: slices.Concat(view.coverage.degradations(s.Universe.MinCoverage), u.Degraded),
		},
		Symbols: u.Symbols,
	}
	if err := s.vote(r, view, signal, opinions); err != nil {
		return nil, err
	}
	for _, earlier := range p.Calendar().UpTo(day-1, daysRequired(opinions)-1) {
		if lacksPromisedBars(p, earlier, u.Symbols) {
			degrade(r, run.BrokenHistory, "%s lacks bars that the feed promised", earlier)
		}
	}
	if err := neutralise(r, p, u, signal.Neutralise); err != nil {
		return nil, err
	}
	// The models' scores have deviation 1, so anything this small is rounding error.
	if _, deviation := crosssection.MeanDeviation(r.Scores); deviation < 1e-9 {
		return nil, fmt.Errorf("%s gives every stock the same score on %s", signal.Name, day)
	}
	crosssection.ZScore(r.Scores)
	r.Ranks = crosssection.Places(r.Scores)
	r.Sources = s.sources(view, signal, u, opinions, r.Degraded)
	r.Seal()
	return r, nil
}

func degrade(r *run.Run, reason run.Reason, format string, args ...any) {
	if d := (run.Degradation{Reason: reason, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(r.Degraded, d) {
		r.Degraded = append(r.Degraded, d)
	}
}
