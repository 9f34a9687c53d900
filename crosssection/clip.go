// Package crosssection holds the numeric steps applied across one day's stocks.
// Every sum runs in slice order and in float64, so the same input gives the same bits.
package crosssection

import "math"

// Float is the type of a cross-section's values.
type Float interface{ ~float32 | ~float64 }

// ClipMAD clips x in place to median ± k·MAD, where the median of an even count is the mean of the middle two.
// NaNs are ignored and kept. It leaves x alone when the MAD is zero, which would otherwise flatten it.
func ClipMAD(x []float64, k float64) {
	s := selectors.Get().(*selector)
	defer selectors.Put(s)
	centre, gaps := s.median(x), resized(&s.gaps, len(x))
	for i, value := range x {
		gaps[i] = math.Abs(value - centre)
	}
	reach := k * s.median(gaps)
	if reach == 0 {
		return
	}
	low, high := centre-reach, centre+reach
	for i, value := range x {
		if !(value > low && value < high) {
			x[i] = min(max(value, low), high)
		}
	}
}

func isNaN[F Float](value F) bool { return math.IsNaN(float64(value)) }
