// Package risk estimates a factor model of stocks' returns: industries, styles, and what is specific to each stock.
// It is pure. A date's model is a function of the Lookback days that end on it, whatever was asked for before.
package risk

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/market"
)

// Unclassified is the industry of the stocks that have none.
const Unclassified = "unclassified"

// Model is the risk of some stocks, as known at a close. Variances are per year.
type Model struct {
	Symbols []market.Symbol
	// Industries and Styles name the factors, in the order of Covariance.
	Industries, Styles []string
	// Industry has each stock's place in Industries. Exposures has, for each style, each stock's z-score in the market.
	Industry   []int
	Exposures  [][]float64
	Covariance *mat.SymDense
	Specific   []float64
	// Caveats tell of absent inputs, in the same words on every day.
	Caveats []string
}

// Deviation returns the predicted deviation of a year's return, given a weight for each stock.
// With weights less a benchmark's, that is the tracking error.
func (m *Model) Deviation(weights []float64) float64 {
	factors, variance := mat.NewVecDense(len(m.Industries)+len(m.Styles), nil), 0.0
	for s, weight := range weights {
		factors.SetVec(m.Industry[s], factors.AtVec(m.Industry[s])+weight)
		variance += weight * weight * m.Specific[s]
	}
	for k, column := range m.Exposures {
		factors.SetVec(len(m.Industries)+k, floats.Dot(column, weights))
	}
	return math.Sqrt(variance + mat.Inner(factors, m.Covariance, factors))
}

// Bias compares realised risk with what was predicted.
type Bias struct {
	Days    int
	squares float64
}

// Add takes a day's return, and the deviation of a year's that was predicted before it.
func (b *Bias) Add(realised, predicted float64) {
	b.Days++
	b.squares += market.DaysAYear * realised * realised / (predicted * predicted)
}

// Statistic is the root mean square of return over predicted deviation: above 1, risk was underestimated.
// For a true model and normal returns it lies within 1 ± √(2/Days) nineteen times in twenty.
func (b Bias) Statistic() float64 { return math.Sqrt(b.squares / float64(b.Days)) }
