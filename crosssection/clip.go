// Package crosssection holds the numeric steps applied across one day's stocks.
// Every sum runs in slice order and in float64, so the same input gives the same bits.
package crosssection

import (
	"math"
	"slices"
)

// Float is the type of a cross-section's values.
type Float interface{ ~float32 | ~float64 }

// ClipMAD clips x in place to median ± k·MAD, where the median of an even count is the mean of the middle two.
// NaNs are ignored and kept. It leaves x alone when the MAD is zero, which would otherwise flatten it.
// scratch is overwritten; one as long as x saves an allocation.
func ClipMAD[F Float](x []F, k float64, scratch []F) {
	present := scratch[:0]
	for _, value := range x {
		if !isNaN(value) {
			present = append(present, value)
		}
	}
	if len(present) == 0 {
		return
	}
	centre := median(present)
	for i, value := range present {
		present[i] = F(math.Abs(float64(value) - centre))
	}
	reach := k * median(present)
	if reach == 0 {
		return
	}
	low, high := F(centre-reach), F(centre+reach)
	for i, value := range x {
		x[i] = min(max(value, low), high)
	}
}

func isNaN[F Float](value F) bool { return math.IsNaN(float64(value)) }

// median reorders x, which must be free of NaN and not empty.
func median[F Float](x []F) float64 {
	middle := len(x) / 2
	selectNth(x, middle)
	if len(x)%2 == 1 {
		return float64(x[middle])
	}
	return (float64(slices.Max(x[:middle])) + float64(x[middle])) / 2
}

// selectNth reorders x so that x[n] is as if sorted, with nothing greater before it.
func selectNth[F Float](x []F, n int) {
	// The bound on rounds keeps an unlucky order from costing quadratic time.
	for rounds := 0; len(x) > 12 && rounds < 48; rounds++ {
		a, b, c := x[len(x)/4], x[len(x)/2], x[len(x)*3/4]
		pivot := max(min(a, b), min(max(a, b), c))
		below := partitionBelow(x, pivot)
		if n < below {
			x = x[:below]
			continue
		}
		if below == 0 { // the pivot is the least value: step over its ties
			for i, value := range x {
				if value == pivot {
					x[i], x[below] = x[below], value
					below++
				}
			}
			if n < below {
				return
			}
		}
		x, n = x[below:], n-below
	}
	slices.Sort(x)
}

// partitionBelow moves the values below the pivot to the front and counts them. It swaps unconditionally,
// because a branch on random data is mispredicted half the time.
func partitionBelow[F Float](x []F, pivot F) int {
	below := 0
	for i, value := range x {
		x[i] = x[below]
		x[below] = value
		step := 0
		if value < pivot {
			step = 1
		}
		below += step
	}
	return below
}
