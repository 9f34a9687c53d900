package crosssection

import (
	"math"
	"slices"
)

// MeanDeviation returns the mean and the sample deviation (n − 1) of x, ignoring NaNs.
// The deviation is exactly 0 when all values are equal or there is only one; with none, the mean is 0 too.
func MeanDeviation[F Float](x []F) (mean, deviation float64) {
	start := slices.IndexFunc(x, func(value F) bool { return !isNaN(value) })
	if start < 0 {
		return 0, 0
	}
	first, sum, n := float64(x[start]), 0.0, len(x)
	for _, value := range x {
		if isNaN(value) {
			n--
			continue
		}
		sum += float64(value) - first // measured from the first value, equal values sum to exactly 0
	}
	if n < 2 {
		return first, 0
	}
	mean = first + sum/float64(n)
	var squares float64
	for _, value := range x {
		if gap := float64(value) - mean; !math.IsNaN(gap) {
			squares += gap * gap
		}
	}
	return mean, math.Sqrt(squares / float64(n-1))
}

// ZScore replaces x by (x − mean) / sample deviation. NaNs are ignored and kept.
// Values with no spread become zeros, and it then reports false.
func ZScore[F Float](x []F) (varies bool) {
	mean, deviation := MeanDeviation(x)
	scale := 0.0
	if deviation > 0 {
		scale = 1 / deviation
	}
	for i, value := range x {
		x[i] = F((float64(value) - mean) * scale)
	}
	return deviation > 0
}
