package crosssection

import (
	"math"
	"slices"
)

// HasValue reports whether x holds anything but NaN.
func HasValue(x []float64) bool {
	return slices.ContainsFunc(x, func(value float64) bool { return !isNaN(value) })
}

// Mean returns the mean of x, ignoring NaNs, or NaN if there is nothing else.
func Mean(x []float64) float64 {
	if !HasValue(x) {
		return math.NaN()
	}
	mean, _ := MeanDeviation(x)
	return mean
}

// WeightedMean returns Σwx / Σw over the pairs in which neither is NaN, or NaN if their weights sum to 0.
func WeightedMean(x, weights []float64) float64 {
	var sum, total float64
	for i, weight := range weights {
		if !isNaN(weight) && !isNaN(x[i]) {
			sum, total = sum+weight*x[i], total+weight
		}
	}
	if total == 0 {
		return math.NaN()
	}
	return sum / total
}

// CentredRank replaces x by (rank − ½) / n − ½, which lies between −½ and ½ and has mean 0.
// Ties are averaged. NaNs are ignored and kept.
func CentredRank(x []float64) {
	n := float64(Rank(x))
	for i, rank := range x {
		x[i] = (rank-0.5)/n - 0.5
	}
}
