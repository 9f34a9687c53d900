// Package aggregate merges models' scores: it keeps their ICs and turns them into weights.
package aggregate

import (
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
)

// Standing is how well a model has done lately.
type Standing struct {
	ICIR float64 // mean / sample deviation, not annualised; 0 with fewer than two ICs or no spread
	ICs  int
}

// StandingOf sums up a model's ICs. NaNs stand for days without one.
func StandingOf(ics []float64) Standing {
	var s Standing
	for _, ic := range ics {
		if !math.IsNaN(ic) {
			s.ICs++
		}
	}
	if mean, deviation := crosssection.MeanDeviation(ics); deviation > 0 {
		s.ICIR = mean / deviation
	}
	return s
}

// Weights returns max(ICIR, 0) / sum. A model with fewer than minICs weighs nothing.
// If that leaves no model any weight, as zero standings do, the weights are equal.
func Weights(standings []Standing, minICs int) []float64 {
	weights := make([]float64, len(standings))
	var sum float64
	for i, s := range standings {
		if s.ICs >= minICs {
			weights[i] = max(s.ICIR, 0)
		}
		sum += weights[i]
	}
	for i := range weights {
		if sum > 0 {
			weights[i] /= sum
		} else {
			weights[i] = 1 / float64(len(weights))
		}
	}
	return weights
}

// WeightedSum returns Σ weights[m] × columns[m], summed in the order of the columns.
func WeightedSum(columns [][]float64, weights []float64) []float64 {
	sum := make([]float64, len(columns[0]))
	for m, column := range columns {
		for s, value := range column {
			sum[s] += weights[m] * value
		}
	}
	return sum
}
