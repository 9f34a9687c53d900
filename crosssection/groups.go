package crosssection

import "math"

// ByGroup applies a step to each group's values on their own, in slice order. Groups are numbered from 0.
func ByGroup(x []float64, groups []int, step func([]float64)) {
	var members [][]float64
	for i, group := range groups {
		for len(members) <= group {
			members = append(members, nil)
		}
		members[group] = append(members[group], x[i])
	}
	for _, values := range members {
		step(values)
	}
	for i, group := range groups {
		x[i], members[group] = members[group][0], members[group][1:]
	}
}

// FillByGroup replaces each NaN by its group's mean, or where the group has no value by the mean of all.
// With no value at all it leaves x alone.
func FillByGroup(x []float64, groups []int) {
	overall := Mean(x)
	ByGroup(x, groups, func(values []float64) { FillNaN(values, Mean(values)) })
	FillNaN(x, overall)
}

// FillNaN replaces each NaN by a value, and returns how many there were.
func FillNaN(x []float64, value float64) (filled int) {
	for i := range x {
		if math.IsNaN(x[i]) {
			x[i] = value
			filled++
		}
	}
	return filled
}
