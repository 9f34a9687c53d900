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
	"github.com/dailyalpha/dailyalpha/features/styles"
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

func neutralise(r *run.Run, p *panel.Panel, u features.Universe, against []string) error {
	if len(against) == 0 {
		return nil
	}
	var exposures [][]float64
	if slices.Contains(against, config.Styles) {
		_, columns, degraded, err := styles.Exposures(p, u)
		if err != nil {
			return err
		}
		exposures = columns
		for _, d := range degraded {
			degrade(r, d.Reason, "%s", d.Detail)
		}
	}
	if lacking := features.Neutralise(r.Scores, p, u, against, exposures...); lacking > 0 {
		degrade(r, run.NoExposures, "%d stocks lack an industry or a share count", lacking)
	}
	return nil
}

// vote fills in the run's models and its columns, before standardising.
func (s *Scorer) vote(r *run.Run, view View, signal Signal, opinions []opinion) error {
	var voters []opinion
	var names []string
	for _, o := range opinions {
		if !o.counts() {
			degrade(r, run.ModelLeftOut, "%s: %v", o.model, o.err)
			continue
		}
		voters, names = append(voters, o), append(names, o.model)
		for _, d := range o.degraded {
			degrade(r, d.Reason, "%s", d.Detail)
		}
	}
	standings := make([]aggregate.Standing, len(voters))
	if signal.weighsByIC() {
		known := view.Date
		if view.Kind == run.Preview { // the label that ends today is not known before the close
			known--
		}
		var whole bool
		var err error
		if standings, whole, err = s.standings(view.Panel, signal, names, known); err != nil {
			return err
		}
		if !whole {
			degrade(r, run.ShortHistory, "the vote lacks ICs that need earlier or missing bars")
		}
	}
	weights := aggregate.Weights(standings, signal.MinICs)
	var scores, spreads, deviations [][]float64
	var forecasters []aggregate.Standing
	r.ModelScores = map[string][]float64{}
	for m, o := range voters {
		r.Models = append(r.Models, run.Model{
			Name: o.model, Version: o.version.FirstDate, Bundle: o.version.Hash, Starter: o.version.Starter,
			Shadow: signal.Shadow, Weight: weights[m], ICIR: standings[m].ICIR, ICs: standings[m].ICs,
		})
		r.ModelScores[o.model] = o.scores
		scores, spreads = append(scores, o.scores), append(spreads, o.spread)
		if o.deviation != nil {
			deviations, forecasters = append(deviations, o.deviation), append(forecasters, standings[m])
		}
	}
	r.Scores, r.Spread = aggregate.WeightedSum(scores, weights), aggregate.WeightedSum(spreads, weights)
	if deviations != nil {
		r.Deviation = aggregate.WeightedSum(deviations, aggregate.Weights(forecasters, signal.MinICs))
	}
	return nil
}

func degrade(r *run.Run, reason run.Reason, format string, args ...any) {
	if d := (run.Degradation{Reason: reason, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(r.Degraded, d) {
		r.Degraded = append(r.Degraded, d)
	}
}
