package crosssection

import (
	"math"
	"slices"
	"sync"
)

// Median returns the median of x, ignoring NaNs, or NaN if there is nothing else.
func Median(x []float64) float64 {
	s := selectors.Get().(*selector)
	defer selectors.Put(s)
	return s.median(x)
}

// selector is the memory for finding medians.
type selector struct{ kept, gaps []float64 }

var selectors = sync.Pool{New: func() any { return new(selector) }}

func resized[T any](buffer *[]T, length int) []T {
	*buffer = slices.Grow((*buffer)[:0], length)[:length]
	return *buffer
}

// median looks first among the values near a sample's median. The result never depends on the sample.
func (s *selector) median(x []float64) float64 {
	kept := resized(&s.kept, len(x))
	low, high := bracket(x, kept)
	if median, found := medianBetween(x, low, high, kept); found {
		return median
	}
	median, _ := medianBetween(x, math.Inf(-1), math.Inf(1), kept)
	return median
}

// bracket returns bounds that hold the median about 99 times in 100, and few other values.
func bracket(x, scratch []float64) (low, high float64) {
	const stride = 23
	sample := scratch[:0]
	for i := 0; i < len(x); i += stride {
		if !isNaN(x[i]) {
			sample = append(sample, x[i])
		}
	}
	middle, margin := len(sample)/2, int(1.3*math.Sqrt(float64(len(sample))))+1
	if margin >= middle {
		return math.Inf(-1), math.Inf(1)
	}
	selectNth(sample, middle+margin)
	selectNth(sample[:middle+margin], middle-margin)
	return sample[middle-margin], sample[middle+margin]
}

// medianBetween returns the median if it lies within the bounds, and otherwise NaN.
func medianBetween(x []float64, low, high float64, scratch []float64) (median float64, found bool) {
	fromLow, toHigh, n := 0, 0, 0
	for _, value := range x {
		above, under := oneIf(value >= low), oneIf(value <= high)
		scratch[n] = value
		fromLow, toHigh, n = fromLow+above, toHigh+under, n+above&under
	}
	present, below := fromLow+toHigh-n, toHigh-n
	lower, upper := (present-1)/2-below, present/2-below
	if lower < 0 || upper >= n {
		return math.NaN(), false
	}
	selectNth(scratch[:n], upper)
	if lower == upper {
		return scratch[upper], true
	}
	return (slices.Max(scratch[:upper]) + scratch[upper]) / 2, true
}

// oneIf compiles to code without a branch.
func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// selectNth reorders x so that x[n] is as if sorted, with nothing greater before it.
func selectNth(x []float64, n int) {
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
func partitionBelow(x []float64, pivot float64) int {
	below := 0
	for i, value := range x {
		x[i] = x[below]
		x[below] = value
		below += oneIf(value < pivot)
	}
	return below
}
