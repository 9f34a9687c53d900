package features

import "slices"

// Among returns the neutraliser of some of the stocks, given by their places.
func (n Neutraliser) Among(places []int) Neutraliser {
	part := Neutraliser{groups: Pick(n.groups, places)}
	for _, exposure := range n.exposures {
		part.exposures = append(part.exposures, Pick(exposure, places))
	}
	return part
}

// With returns a neutraliser that also regresses on further exposures, which have no NaN.
func (n Neutraliser) With(further ...[]float64) Neutraliser {
	n.exposures = slices.Concat(n.exposures, further)
	return n
}

// Regressors returns how many columns the fit has: one for each industry that has a stock, and the exposures.
func (n Neutraliser) Regressors() int {
	count, seen := len(n.exposures), make([]bool, slices.Max(n.groups)+1)
	for _, group := range n.groups {
		if !seen[group] {
			seen[group], count = true, count+1
		}
	}
	return count
}

// Pick returns the values at some places.
func Pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}
