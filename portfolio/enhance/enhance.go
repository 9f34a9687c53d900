// Package enhance is index enhancement: hold the highest scores that limits on the distance from an index allow.
package enhance

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
	"github.com/dailyalpha/dailyalpha/portfolio/risk"
)

// Strategy is a portfolio.Strategy.
type Strategy struct {
	Settings config.Strategy
	Costs    config.Costs
	// Risk may be shared by strategies that go through the days together, which then share its work.
	Risk *risk.Estimator
}

// Needs the history of the risk model, and the index's members.
func (Strategy) Needs() portfolio.Needs {
	return portfolio.Needs{Lookback: max(risk.Lookback(), benchmark.Lookback), Inputs: append(risk.Inputs(), benchmark.Inputs...)}
}

// Prepare lets a walk through the history share the risk model's work between months. It changes no plan.
func (s Strategy) Prepare(p *panel.Panel, from, to market.Date) { s.Risk.Prepare(p, from, to) }

// Plan names the stocks whose weights change.
func (s Strategy) Plan(d portfolio.Day) (portfolio.Plan, error) {
	r, err := s.Pose(d)
	if err != nil {
		return portfolio.Plan{}, err
	}
	solution, err := optimise.Solve(r.Problem)
	if err != nil {
		return portfolio.Plan{}, fmt.Errorf("optimising against %s on %s: %w", s.Settings.Index, d.Date, err)
	}
	return r.Plan(solution), nil
}

// Rebalance is a day's problem, with a stock for each of the model's.
type Rebalance struct {
	Problem *optimise.Problem
	Model   *risk.Model
	standIn bool
}

// Plan words the problem's solution.
func (r Rebalance) Plan(solution optimise.Solution) portfolio.Plan {
	plan := portfolio.Plan{Weights: map[market.Symbol]float64{}, Notes: r.notes(solution)}
	for i, weight := range solution.Weights {
		if weight != r.Problem.Stocks[i].Held {
			plan.Weights[r.Model.Symbols[i]] = weight
		}
	}
	return plan
}
