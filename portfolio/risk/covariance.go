package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/market"
)

// factorHalfLife is in trading days.
const factorHalfLife = 90

// decay returns weights for n days, oldest first, of which the last is 1.
func decay(n int, halfLife float64) []float64 {
	weights := make([]float64, n)
	for d := range weights {
		weights[d] = math.Exp2(float64(d+1-n) / halfLife)
	}
	return weights
}

// covariance returns the exponentially weighted covariance of the factors' returns, about a mean of 0.
//
// Factors are matched by name. On a day without a factor, as before a change of industry scheme, an industry moves
// with the market and a style does not move. The variance that this leaves out is put back, at the mean of its kind.
func covariance(industries, styles []string, history []*regression) *mat.SymDense {
	weights := decay(len(history), factorHalfLife)
	floats.Scale(market.DaysAYear/floats.Sum(weights), weights)
	moves := mat.NewDense(len(industries)+len(styles), len(history), nil)
	lost := make([]float64, len(industries)+len(styles))
	for d, r := range history {
		fill := func(first int, names, had []string, returns []float64, common float64) {
			usual := meanSquareAbout(returns, common)
			for f, name := range names {
				move := common
				if k := slices.Index(had, name); k >= 0 && !math.IsNaN(returns[k]) {
					move = returns[k]
				} else {
					lost[first+f] += weights[d] * usual
				}
				moves.Set(first+f, d, math.Sqrt(weights[d])*move)
			}
		}
		fill(0, industries, r.section.industries, r.industries, r.market)
		fill(len(industries), styles, r.section.Names, r.styles, 0)
	}
	var c mat.SymDense
	c.SymOuterK(1, moves)
	for f, variance := range lost {
		c.SetSym(f, f, c.At(f, f)+variance)
	}
	return &c
}

// meanSquareAbout ignores NaNs, and is 0 if there is nothing else.
func meanSquareAbout(values []float64, centre float64) float64 {
	var sum, count float64
	for _, value := range values {
		if !math.IsNaN(value) {
			sum, count = sum+(value-centre)*(value-centre), count+1
		}
	}
	return sum / max(1, count)
}
