package features

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// roundingNoise is the share of a column's deviation below which a residual is only rounding error.
const roundingNoise = 1e-10

// Neutralise replaces x, a value for each stock of the universe, by its residual on industry and ln(market cap),
// as far as against names them, and on any further exposures. Stocks without an industry form one of their own,
// and those without a cap or an exposure take the mean. It returns their number.
func Neutralise(x []float64, p *panel.Panel, u Universe, against []string, further ...[]float64) (lacking int) {
	n := NewNeutraliser(p, u, against, further...)
	n.Apply(x)
	return n.Lacking
}

// Neutraliser is Neutralise for many columns of one day. It may be used from many goroutines.
type Neutraliser struct {
	Lacking   int // stocks without an industry, a cap or an exposure
	groups    []int
	exposures [][]float64
}

// NewNeutraliser gathers what Neutralise regresses on.
func NewNeutraliser(p *panel.Panel, u Universe, against []string, further ...[]float64) Neutraliser {
	groups, lacks := make([]int, len(u.Symbols)), make([]bool, len(u.Symbols))
	if slices.Contains(against, config.Industry) {
		groups, lacks = Industries(p, u.Date, u.Symbols)
	}
	n := Neutraliser{groups: groups}
	if slices.Contains(against, config.Size) {
		sizes := make([]float64, len(u.Rows))
		for s, row := range u.Rows {
			sizes[s] = math.Log(p.MarketCap(u.Date, row))
		}
		further = append([][]float64{sizes}, further...)
	}
	for _, exposure := range further {
		for s, value := range exposure {
			lacks[s] = lacks[s] || math.IsNaN(value)
		}
		exposure = slices.Clone(exposure)
		mean, _ := crosssection.MeanDeviation(exposure)
		crosssection.FillNaN(exposure, mean)
		n.exposures = append(n.exposures, exposure)
	}
	n.Lacking = len(slices.DeleteFunc(lacks, func(lacking bool) bool { return !lacking }))
	return n
}

// Apply replaces x by its residual. NaNs are left out of the fit and kept. Values that the fit explains wholly
// become zeros, since a z-score or a rank would blow their rounding errors up into a signal.
func (n Neutraliser) Apply(x []float64) {
	present := whereKnown(x, x)
	exposures := make([][]float64, len(n.exposures))
	for i, exposure := range n.exposures {
		exposures[i] = whereKnown(exposure, x)
	}
	_, before := crosssection.MeanDeviation(present)
	crosssection.Neutralise(present, whereKnown(n.groups, x), exposures...)
	if _, after := crosssection.MeanDeviation(present); before == 0 || after <= roundingNoise*before {
		clear(present)
	}
	for s := range x {
		if !math.IsNaN(x[s]) {
			x[s], present = present[0], present[1:]
		}
	}
}

// whereKnown copies the values at the places where x is not NaN.
func whereKnown[T any](values []T, x []float64) []T {
	kept := make([]T, 0, len(values))
	for s, value := range values {
		if !math.IsNaN(x[s]) {
			kept = append(kept, value)
		}
	}
	return kept
}

// Industries numbers the stocks' industries on a day from 0, and tells which stocks have none. Those share a number.
func Industries(p *panel.Panel, day market.Date, symbols []market.Symbol) (groups []int, lacks []bool) {
	groups, lacks = make([]int, len(symbols)), make([]bool, len(symbols))
	numbers := map[string]int{}
	for s, symbol := range symbols {
		industry := p.Industry(symbol, day)
		if _, seen := numbers[industry]; !seen {
			numbers[industry] = len(numbers)
		}
		groups[s], lacks[s] = numbers[industry], industry == ""
	}
	return groups, lacks
}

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
