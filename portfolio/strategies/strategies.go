// Package strategies makes the strategy that some settings describe.
package strategies

import (
	"cmp"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/enhance"
	"github.com/dailyalpha/dailyalpha/portfolio/risk"
)

// Maker makes strategies that go through the days together, and so share one risk model's work.
type Maker struct {
	costs config.Costs
	risk  *risk.Estimator
}

// NewMaker returns a maker of strategies that pay those costs.
func NewMaker(costs config.Costs) Maker { return Maker{costs, new(risk.Estimator)} }

// Make returns the strategy of checked settings, to which On has applied an index.
func (m Maker) Make(s config.Strategy) portfolio.Strategy {
	switch s.Rule {
	case config.TopRule:
		return portfolio.Top(s)
	case config.RankedRule:
		return portfolio.Ranked(s)
	}
	return enhance.Strategy{Settings: s, Costs: m.costs, Risk: m.risk}
}

// On returns a strategy's settings for an index's name or code. Without one, that is its own index, or the CSI 500.
func On(s config.Strategy, index string) (config.Strategy, benchmark.Index) {
	chosen := benchmark.Named(cmp.Or(index, s.Index, benchmark.CSI500.Code))
	return s.On(chosen.Name).On(chosen.Code), chosen
}
