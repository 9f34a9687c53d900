package rolling

import (
	"math"
	"slices"
)

// Max returns the highest value.
func Max(w *Window) float64 { return w.Series[0][highest(w.Series[0])] }

// Min returns the lowest value.
func Min(w *Window) float64 { return w.Series[0][lowest(w.Series[0])] }

// IdxMax returns the day of the highest value, from 1 for the window's oldest. Of ties it takes the oldest.
// It takes Time marks.
func IdxMax(w *Window) float64 { return float64(w.Days) + w.Marks[highest(w.Series[0])] }

// IdxMin is IdxMax for the lowest value.
func IdxMin(w *Window) float64 { return float64(w.Days) + w.Marks[lowest(w.Series[0])] }

func highest(x []float64) (at int) {
	best := x[0]
	for i, value := range x {
		if value > best {
			at, best = i, value
		}
	}
	return at
}

func lowest(x []float64) (at int) {
	best := x[0]
	for i, value := range x {
		if value < best {
			at, best = i, value
		}
	}
	return at
}

// Rank returns the rank of today's value, ties averaged, over the number of values: 1 if it alone is the highest,
// and NaN if it is missing. It takes Time marks.
func Rank(w *Window) float64 {
	if !w.hasToday() {
		return math.NaN()
	}
	x := w.Series[0]
	today, twice := x[len(x)-1], 1
	for _, value := range x {
		twice += oneIf(value < today) + oneIf(value <= today)
	}
	return float64(twice) / float64(2*len(x))
}

// oneIf compiles to no branch, which on market data would be mispredicted half the time.
func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Quantile returns the Param quantile, interpolated linearly between the two nearest values.
func Quantile(w *Window) float64 {
	sorted := w.sort()
	below, above, share := neighbours(w.Param, len(sorted))
	return between(sorted[below], sorted[above], share)
}

// neighbours returns the places of the two values nearest a quantile of so many, and the share of the way between them.
func neighbours(quantile float64, count int) (below, above int, share float64) {
	place := float64(quantile * float64(count-1))
	below = int(place)
	return below, min(below+1, count-1), place - float64(below)
}

func between(low, high, share float64) float64 { return low + float64((high-low)*share) }

// sort returns the window's values in order. It updates the last window's where that saves work; unlike a running
// sum, the result is exact.
func (w *Window) sort() []float64 {
	to := w.from + len(w.Series[0])
	if w.sortedTo <= w.from {
		w.sorted = append(w.sorted[:0], w.Series[0]...)
		slices.Sort(w.sorted)
	} else {
		for _, leaving := range w.all[w.sortedFrom:w.from] {
			at := countBelow(w.sorted, leaving)
			w.sorted = append(w.sorted[:at], w.sorted[at+1:]...)
		}
		for _, entering := range w.all[w.sortedTo:to] {
			w.sorted = slices.Insert(w.sorted, countBelow(w.sorted, entering), entering)
		}
	}
	w.sortedFrom, w.sortedTo = w.from, to
	return w.sorted
}

// countBelow is a binary search without branches on the data.
func countBelow(sorted []float64, value float64) int {
	at := 0
	for n := len(sorted); n > 0; n /= 2 {
		at += (n - n/2) * oneIf(sorted[at+n/2] < value)
	}
	return at
}
