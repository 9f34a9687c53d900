// Package strategies makes the strategy that some settings describe.
package strategies

import (
	"github.com/dailyalpha/dailyalpha/config"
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
