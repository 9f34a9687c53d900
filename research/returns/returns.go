// Package returns summarises series of periodic returns, as fractions. A NaN is a period that is passed over.
package returns

import (
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
)

// Summary is the usual statistics of a series. Those that too few periods leave undefined are NaN.
// Of excess returns, Volatility is the tracking error and Sharpe the information ratio.
type Summary struct {
	Total       float64 `json:"total"`        // compounded
	Annual      float64 `json:"annual"`       // compounded, a year
	Volatility  float64 `json:"volatility"`   // sample deviation × √periods a year
	Sharpe      float64 `json:"sharpe"`       // mean × periods a year / Volatility, with no risk-free rate
	MaxDrawdown float64 `json:"max_drawdown"` // the deepest fall from a peak, the start included, as a positive fraction
}

// Summarise returns the statistics of returns of which so many make a year: market.DaysAYear for daily ones.
func Summarise(periodic []float64, periodsAYear float64) Summary {
	nan := math.NaN()
	s, periods := Summary{nan, nan, nan, nan, nan}, 0
	for _, r := range periodic {
		if !math.IsNaN(r) {
			periods++
		}
	}
	if periods == 0 {
		return s
	}
	s.Total, s.MaxDrawdown = Cumulative(periodic)[len(periodic)-1], 0
	s.Annual = math.Pow(1+s.Total, periodsAYear/float64(periods)) - 1
	for _, fall := range Drawdowns(periodic) {
		s.MaxDrawdown = max(s.MaxDrawdown, -fall)
	}
	mean, deviation := crosssection.MeanDeviation(periodic)
	if periods > 1 {
		s.Volatility = deviation * math.Sqrt(periodsAYear)
	}
	if deviation > 0 {
		s.Sharpe = mean * periodsAYear / s.Volatility
	}
	return s
}

// Cumulative returns the compounded return up to the end of each period.
func Cumulative(periodic []float64) []float64 {
	totals, value := make([]float64, len(periodic)), 1.0
	for i, r := range periodic {
		if !math.IsNaN(r) {
			value *= 1 + r
		}
		totals[i] = value - 1
	}
	return totals
}

// Drawdowns returns how far below its peak the series ends each period: 0 or a negative fraction.
func Drawdowns(periodic []float64) []float64 {
	falls, peak := Cumulative(periodic), 1.0
	for i, total := range falls {
		peak = max(peak, 1+total)
		falls[i] = (1+total)/peak - 1
	}
	return falls
}

// Year is the stretch [From:To] of some dates that lies in one calendar year.
type Year struct{ Year, From, To int }

// Years cuts ascending dates into calendar years.
func Years(dates []market.Date) []Year {
	var years []Year
	for i, date := range dates {
		if year := date.UTC().Year(); len(years) == 0 || years[len(years)-1].Year != year {
			years = append(years, Year{Year: year, From: i})
		}
		years[len(years)-1].To = i + 1
	}
	return years
}
