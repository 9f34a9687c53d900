package evaluate

import (
	"errors"
	"math"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// horizons are the trading days at which the IC's decay is measured.
var horizons = []int{1, 2, 3, 5, 10, 20, 40, 60}

// neutralisations names what the scores are made neutral to.
var neutralisations = []string{"industry and size", "industry and styles"}

// day is all that is kept of one date. A nil measure is one that could not be taken.
type day struct {
	date    market.Date
	held    holding
	whole   *measure
	indices []indexDay // in the order of benchmark.All
	neutral [2]*measure
	lacking int // stocks without an industry or a cap
	decay   []horizonDay
	styled  bool
	styles  map[string]styleDay // only on a day with styles of its own
	models  map[string]modelDay
}

type indexDay struct {
	*measure
	standIn bool
	absent  error // why the members are not known
}

type horizonDay struct {
	held holding
	ic   float64
}

type styleDay struct{ correlation, topExposure float64 }

type modelDay struct {
	*measure
	weight       float64
	correlations map[string]float64
}

// view is a section's measured stocks.
type view struct {
	sample
	scores, ranks []float64
}

func (e *evaluation) measureWhole(p *panel.Panel, s *section) view {
	v := view{scores: s.ofUsed(s.given.Scores)}
	v.sample = newSample(features.Pick(s.universe.Symbols, s.used), features.Pick(s.labels, s.used), features.Pick(s.returns, s.used))
	v.ranks = ranked(v.scores)
	s.day = &day{date: s.given.Date, held: holdingOf(e.label, p.Calendar(), s.given.Date), whole: v.measure(v.ranks, e.Groups)}
	return v
}

func (e *evaluation) measureParts(p *panel.Panel, ahead *label.Ahead, s *section, v view, latest exposures) error {
	controls := features.NewNeutraliser(p, s.universe, []string{config.Industry, config.Size})
	among := controls.Among(s.used)
	s.day.lacking = controls.Lacking
	s.day.whole.regress(v.scores, v.returns, among)
	s.day.neutral[0] = e.neutralised(s, v, controls)
	if s.day.styled = len(latest.Names) > 0; s.day.styled {
		s.day.neutral[1] = e.neutralised(s, v, controls.With(latest.over(s.universe)...))
	}
	if latest.of.Date == s.day.date { // older styles would understate the correlations
		s.measureStyles(v, latest.Day)
	}
	e.measureModels(s, v)
	e.measureIndices(s, v, among)
	return e.measureDecay(p, ahead, s, v)
}

// neutralised fits on every scored stock, since which of them can be bought tomorrow is not known today.
func (e *evaluation) neutralised(s *section, v view, against features.Neutraliser) *measure {
	residuals := clipped(s.overUniverse())
	against.Apply(residuals)
	return v.measure(ranked(features.Pick(residuals, s.used)), e.Groups)
}

func (e *evaluation) measureDecay(p *panel.Panel, ahead *label.Ahead, s *section, v view) error {
	for _, horizon := range horizons {
		of := label.Label{Horizon: horizon}
		at := horizonDay{holdingOf(of, p.Calendar(), s.day.date), math.NaN()}
		if returns, err := ahead.Compute(of, s.universe); err == nil {
			returns = features.Pick(returns, s.used) // the same stocks can be bought, whatever the horizon
			crosssection.Rank(returns)
			at.ic = correlation(v.ranks, returns)
		} else if !errors.Is(err, panel.ErrHistory) {
			return err
		}
		s.day.decay = append(s.day.decay, at)
	}
	return nil
}

func (e *evaluation) measureModels(s *section, v view) {
	s.day.models = map[string]modelDay{}
	ranks := map[string][]float64{}
	for _, model := range s.given.Models {
		ranks[model.Name] = ranked(s.ofUsed(model.Scores))
		s.day.models[model.Name] = modelDay{v.measure(ranks[model.Name], e.Groups), model.Weight, map[string]float64{}}
		for other := range ranks {
			both := correlation(ranks[model.Name], ranks[other])
			s.day.models[model.Name].correlations[other], s.day.models[other].correlations[model.Name] = both, both
		}
	}
}
