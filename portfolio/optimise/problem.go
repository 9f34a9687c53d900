// Package optimise finds the long-only portfolio with the highest expected return, after costs, within hard limits on
// how far it may stray from a benchmark. It is pure, and the same problem gives the same bits.
package optimise

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Problem is one rebalance. Weights are fractions of the account's value, and variances are per year.
type Problem struct {
	Stocks []Stock
	// Industries and Styles name the factors, in the order of Covariance.
	Industries, Styles []string
	// Exposures has, for each style, a value for each stock.
	Exposures  [][]float64
	Covariance *mat.SymDense
	// Budget is what the weights sum to.
	Budget float64
	// BuyCost and SellCost are fractions of what is traded.
	BuyCost, SellCost float64
	Limits            Limits
}

// Stock is a stock that is held, is in the benchmark, or may be bought.
type Stock struct {
	Name string
	// Alpha is its expected return until the next rebalance.
	Alpha           float64
	Held, Benchmark float64
	// Floor and Ceiling are the weights that trading can reach, and never give way. A stock that cannot be sold has
	// Floor = Held, one that cannot be bought has Ceiling = Held, and one that is free has 0 and 1.
	Floor, Ceiling   float64
	Industry         int
	SpecificVariance float64
}

// Limits are what a portfolio may not exceed. +Inf is no limit.
type Limits struct {
	TrackingError float64
	// Turnover is purchases plus sales.
	Turnover float64
	// Stock, Industry and Style are the most by which each may differ from the benchmark's, either way.
	Stock, Industry, Style float64
	// Members is the least weight in the benchmark's stocks. 0 is no limit.
	Members float64
}

// NoLimits returns limits that allow any portfolio.
func NoLimits() Limits {
	none := math.Inf(1)
	return Limits{TrackingError: none, Turnover: none, Stock: none, Industry: none, Style: none}
}

func (p *Problem) validate() error {
	l, factors := p.Limits, len(p.Industries)+len(p.Styles)
	switch {
	case len(p.Stocks) == 0:
		return errors.New("there are no stocks to choose from")
	case p.Covariance == nil || p.Covariance.SymmetricDim() != factors || len(p.Exposures) != len(p.Styles):
		return fmt.Errorf("the covariance and exposures are not those of %d industries and %d styles", len(p.Industries), len(p.Styles))
	case !finite(p.Budget, p.BuyCost, p.SellCost) || p.Budget <= 0 || p.BuyCost < 0 || p.SellCost < 0:
		return fmt.Errorf("the budget %v must be positive, and the costs %v and %v not negative", p.Budget, p.BuyCost, p.SellCost)
	case !(l.TrackingError > 0 && min(l.Turnover, l.Stock, l.Industry, l.Style, l.Members) >= 0 && l.Members <= 1):
		return fmt.Errorf("the limits %+v must not be negative, tracking error must be positive, and members at most 1", l)
	}
	for k, column := range p.Exposures {
		if len(column) != len(p.Stocks) || !finite(column...) {
			return fmt.Errorf("the style %s needs a number for each of %d stocks", p.Styles[k], len(p.Stocks))
		}
	}
	for _, s := range p.Stocks {
		if !finite(s.Alpha, s.Held, s.Benchmark, s.Floor, s.Ceiling, s.SpecificVariance) || s.Floor > s.Ceiling ||
			min(s.Held, s.Benchmark, s.Floor, s.SpecificVariance) < 0 || s.Industry < 0 || s.Industry >= len(p.Industries) {
			return fmt.Errorf("a stock has a value that is negative, absent or out of range: %+v", s)
		}
	}
	return nil
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) })
}
