package engine

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// standings returns each model's standing over the latest ICs known at the close of a day,
// and on how many of those days a model that was valid could not be measured.
func (s *Scorer) standings(p *panel.Panel, signal Signal, models []string, known market.Date) ([]aggregate.Standing, int, error) {
	lag := signal.label.Lag()
	days := p.Calendar().UpTo(known, signal.ICWindow+lag)
	history, unmeasured := make([][]float64, len(models)), 0
	for _, day := range days[:max(0, len(days)-lag)] {
		ics, whole, err := s.icsOn(p, signal.label, models, day)
		if err != nil {
			return nil, 0, err
		}
		if !whole {
			unmeasured++
		}
		for m, ic := range ics {
			history[m] = append(history[m], ic)
		}
	}
	standings := make([]aggregate.Standing, len(models))
	for m := range models {
		standings[m] = aggregate.StandingOf(history[m])
	}
	return standings, unmeasured, nil
}

// icsOn returns each model's IC for a day, by the version that was valid then, or NaN.
// whole is false if a model had such a version and still has no IC.
func (s *Scorer) icsOn(p *panel.Panel, by label.Label, models []string, day market.Date) (ics []float64, whole bool, err error) {
	opinions, err := s.choose(models, day)
	if err != nil {
		return nil, false, err
	}
	ics = slices.Repeat([]float64{math.NaN()}, len(models))
	if u, err := features.UniverseOn(p, day, s.Universe); err == nil {
		s.identify(p, u, opinions)
		s.measure(p, u, by, opinions, ics)
	}
	for m, o := range opinions {
		if o.version != nil && math.IsNaN(ics[m]) {
			return ics, false, nil
		}
	}
	return ics, true, nil
}

func (s *Scorer) measure(p *panel.Panel, u features.Universe, by label.Label, opinions []opinion, ics []float64) {
	outcome := p.Digest(dataset.DailyBars, p.Calendar().After(u.Date-1, by.Lag()+1))
	key := func(o opinion) aggregate.ICKey { return aggregate.ICKey{Model: o.model, Label: by.Name, Date: u.Date} }
	var needed []opinion
	var places []int
	for m, o := range opinions {
		if o.err != nil {
			continue
		}
		if ic, found := s.ICs.Get(key(o), mix(o.source, outcome)); found {
			ics[m] = ic
		} else {
			needed, places = append(needed, o), append(places, m)
		}
	}
	if len(needed) == 0 {
		return
	}
	labels, err := by.Compute(p, u)
	if err != nil {
		return
	}
	s.form(p, u, needed)
	for i, o := range needed {
		if o.err == nil {
			ics[places[i]] = crosssection.Spearman(o.scores, labels)
			s.ICs.Put(key(o), mix(o.source, outcome), ics[places[i]])
		}
	}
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
	opinions, err := s.choose(signal.Models, earlier[0])
	if u, universeErr := features.UniverseOn(p, earlier[0], s.Universe); err == nil && universeErr == nil {
		s.identify(p, u, opinions)
		s.form(p, u, opinions)
	}
}
