package crosssection

import "slices"

// Neutralise replaces x by the residual of its least-squares fit on one dummy a group and on the exposures.
// Groups are numbered from 0; all zeros give a plain intercept. Nothing may be NaN.
// An exposure that the groups and the earlier exposures already explain is passed over.
func Neutralise(x []float64, groups []int, exposures ...[]float64) {
	// Removing group means, then each exposure's own new direction, equals the full regression (Frisch–Waugh).
	var directions [][]float64
	residual := func(values []float64) {
		removeGroupMeans(values, groups)
		for _, direction := range directions {
			slope := dot(values, direction) / dot(direction, direction)
			for i := range values {
				values[i] -= slope * direction[i]
			}
		}
	}
	for _, exposure := range exposures {
		direction := slices.Clone(exposure)
		residual(direction)
		if dot(direction, direction) > 1e-20*dot(exposure, exposure) {
			directions = append(directions, direction)
		}
	}
	residual(x)
}

func removeGroupMeans(x []float64, groups []int) {
	if len(x) == 0 {
		return
	}
	sums := make([]float64, slices.Max(groups)+1)
	counts := make([]float64, len(sums))
	for i, group := range groups {
		sums[group] += x[i]
		counts[group]++
	}
	for i, group := range groups {
		x[i] -= sums[group] / counts[group]
	}
}
