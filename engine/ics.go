package engine

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// standings returns each model's standing over the latest ICs known at the close of a day.
// whole is false if a model that was valid on one of those days could not be measured.
func (s *Scorer) standings(p *panel.Panel, signal Signal, models []string, known market.Date) (_ []aggregate.Standing, whole bool, err error) {
	lag := signal.label.Lag()
	days := p.Calendar().UpTo(known, signal.ICWindow+lag)
	days = days[:max(0, len(days)-lag)]
	universes := make([]features.Universe, len(days))
	parallel.Do(len(days), func(d int) {
		var err error
		if universes[d], err = features.UniverseOn(p, days[d], s.Universe); err != nil {
			universes[d] = features.Universe{Date: days[d]}
		}
	})
	history, whole := make([][]float64, len(models)), true
	for _, u := range universes {
		s.trace.data = mix(s.trace.data, u.Digest)
		opinions, ics, err := s.icsOn(p, u, signal.label, models, days)
		if err != nil {
			return nil, false, err
		}
		s.traceModels(opinions)
		for m, ic := range ics {
			history[m], whole = append(history[m], ic), whole && (opinions[m].version == nil || !math.IsNaN(ic))
		}
	}
	standings := make([]aggregate.Standing, len(models))
	for m := range models {
		standings[m] = aggregate.StandingOf(history[m])
	}
	return standings, whole, nil
}

// icsOn returns each model's IC for a day, by the version that was valid then, or NaN.
func (s *Scorer) icsOn(p *panel.Panel, u features.Universe, by label.Label, models []string, expected market.Calendar) (opinions []opinion, ics []float64, err error) {
	// Old versions are loaded only if the caches cannot answer for them.
	for _, load := range []bool{false, true} {
		if opinions, err = s.choose(models, u.Date, load); err != nil {
			return nil, nil, err
		}
		ics = slices.Repeat([]float64{math.NaN()}, len(models))
		if len(u.Symbols) == 0 || s.measure(p, u, by, opinions, ics, expected) {
			break
		}
	}
	return opinions, ics, nil
}

// measure fills in the ICs that can be had. It reports false if it needs a version that is not loaded.
func (s *Scorer) measure(p *panel.Panel, u features.Universe, by label.Label, opinions []opinion, ics []float64, expected market.Calendar) bool {
	s.identify(p, u, opinions)
	outcome := by.Digest(p, u.Date)
	key := func(o opinion) aggregate.ICKey { return aggregate.ICKey{Model: o.model, Label: by.Name, Date: u.Date} }
	var needed []opinion
	var places []int
	for m, o := range opinions {
		if o.err != nil {
			continue
		}
		if ic, found := s.ICs.Get(key(o), mix(o.source, outcome)); found {
			ics[m] = ic
		} else if !s.needsLoading(o, u.Date) {
			needed, places = append(needed, o), append(places, m)
		} else {
			return false
		}
	}
	if len(needed) == 0 {
		return true
	}
	labels, err := by.Compute(p, u)
	if err != nil {
		return true
	}
	s.form(p, u, needed, expected)
	parallel.Do(len(needed), func(i int) {
		if needed[i].err == nil {
			ics[places[i]] = crosssection.Spearman(needed[i].scores, labels)
		}
	})
	for i, o := range needed {
		if o.err == nil {
			s.ICs.Put(key(o), mix(o.source, outcome), ics[places[i]])
		}
	}
	return true
}

// Prepare does ahead of time what the runs of a day will need from earlier days, so that they need only score it.
// It changes no result, and what fails here fails again, with its error, in the run.
func (s *Scorer) Prepare(p *panel.Panel, signal Signal, day market.Date) {
	if !signal.weighsByIC() {
		return
	}
	_, _, _ = s.standings(p, signal, signal.Models, day-1)
	earlier := p.Calendar().UpTo(day-1, signal.label.Lag())
	if len(earlier) == 0 {
		return
	}
	u, err := features.UniverseOn(p, earlier[0], s.Universe)
	if err != nil {
		return
	}
	for _, load := range []bool{false, true} {
		opinions, err := s.choose(signal.Models, u.Date, load)
		if err != nil {
			return
		}
		if s.identify(p, u, opinions); !slices.ContainsFunc(opinions, func(o opinion) bool { return s.needsLoading(o, u.Date) }) {
			s.form(p, u, opinions, nil)
			return
		}
	}
}

func (s *Scorer) needsLoading(o opinion, day market.Date) bool {
	_, remembered := s.recall(o, day)
	return o.err == nil && !o.loaded && !remembered
}
