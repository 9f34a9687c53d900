package crosssection

import (
	"math"
	"sync/atomic"
)

// replaceByRank sets each value to its rank, or to that rank's entry in the table that scale gives, if it gives one.
func replaceByRank[F Float](x []F, scale func(count int) []float64) int {
	s := sorters.Get().(*sorter)
	defer sorters.Put(s)
	order := ascending(s, x)
	keys, table := s.keys, scale(len(order))
	for start := 0; start < len(order); {
		key, end := keys[order[start].index()], start+1
		for end < len(order) && keys[order[end].index()] == key {
			end++
		}
		value := F(start+1+end) / 2
		if table != nil {
			value = F(table[start+end-1])
		}
		for _, tied := range order[start:end] {
			x[tied.index()] = value
		}
		start = end
	}
	return len(order)
}

// Rank replaces x by its ranks, 1 for the lowest, with ties averaged. NaNs are ignored and kept.
// It returns how many values it ranked.
func Rank[F Float](x []F) int { return replaceByRank(x, func(int) []float64 { return nil }) }

// GaussianRank replaces x by Φ⁻¹((rank − ½) / n), with ties averaged. NaNs are ignored and kept.
func GaussianRank[F Float](x []F) { replaceByRank(x, quantiles) }

// lastQuantiles is kept because a day's columns nearly all have the same number of values.
var lastQuantiles atomic.Pointer[[]float64]

// quantiles returns the Gaussian ranks among so many values, for the ranks 1, 1½, 2, ….
func quantiles(count int) []float64 {
	size := max(0, 2*count-1)
	if last := lastQuantiles.Load(); last != nil && len(*last) == size {
		return *last
	}
	table := make([]float64, size)
	for i := range table {
		table[i] = math.Sqrt2 * math.Erfinv(float64(i+1)/float64(count)-1)
	}
	lastQuantiles.Store(&table)
	return table
}

// Places returns each value's place, 1 for the highest. A tie goes to the lower index, and a NaN gets 0.
func Places(x []float64) []int32 {
	places, negated := make([]int32, len(x)), make([]float64, len(x))
	for i, value := range x {
		negated[i] = -value
	}
	for place, entry := range ascending(new(sorter), negated) {
		places[entry.index()] = int32(place + 1)
	}
	return places
}
