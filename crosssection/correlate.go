package crosssection

import "math"

// Spearman returns the correlation of the ranks of x and y, ties averaged, over the pairs in which neither is NaN.
// It is NaN when there are fewer than three such pairs, or when either side has no spread.
func Spearman(x, y []float64) float64 {
	a, b := make([]float64, 0, len(x)), make([]float64, 0, len(x))
	for i := range x {
		if !math.IsNaN(x[i]) && !math.IsNaN(y[i]) {
			a, b = append(a, x[i]), append(b, y[i])
		}
	}
	Rank(a)
	Rank(b)
	if len(a) < 3 || !ZScore(a) || !ZScore(b) {
		return math.NaN()
	}
	return dot(a, b) / float64(len(a)-1)
}

func dot(a, b []float64) float64 {
	var sum float64
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}
