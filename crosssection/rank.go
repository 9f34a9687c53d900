package crosssection

import (
	"cmp"
	"math"
	"slices"
)

type placed struct {
	value float64
	index int
}

// ascending returns the values that are not NaN with their indices, lowest first, ties by index.
func ascending[F Float](x []F, sign float64) []placed {
	order := make([]placed, 0, len(x))
	for i, value := range x {
		if !isNaN(value) {
			order = append(order, placed{sign * float64(value), i})
		}
	}
	slices.SortFunc(order, func(a, b placed) int { return cmp.Or(cmp.Compare(a.value, b.value), a.index-b.index) })
	return order
}

// Rank replaces x by its ranks, 1 for the lowest, with ties averaged. NaNs are ignored and kept.
// It returns how many values it ranked.
func Rank[F Float](x []F) int {
	order := ascending(x, 1)
	for start := 0; start < len(order); {
		end := start + 1
		for end < len(order) && order[end].value == order[start].value {
			end++
		}
		for _, tied := range order[start:end] {
			x[tied.index] = F(start+1+end) / 2
		}
		start = end
	}
	return len(order)
}

// GaussianRank replaces x by Φ⁻¹((rank − ½) / n), with ties averaged. NaNs are ignored and kept.
func GaussianRank[F Float](x []F) {
	count := float64(Rank(x))
	for i, rank := range x {
		x[i] = F(math.Sqrt2 * math.Erfinv((2*float64(rank)-1)/count-1))
	}
}

// Places returns each value's place, 1 for the highest. A tie goes to the lower index, and a NaN gets 0.
func Places(x []float64) []int32 {
	places := make([]int32, len(x))
	for place, entry := range ascending(x, -1) {
		places[entry.index] = int32(place + 1)
	}
	return places
}
