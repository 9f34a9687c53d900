package vix

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

const (
	realisedReturns  = 21 // about the 30 days that the options' indices look ahead
	tradingDaysAYear = 244
)

// Realised stands in before there were options: 100 times the sample deviation a year, and 100 less 10 times the
// sample skewness, of an index's last 21 log returns. ok is false without that day's close or enough before it.
func Realised(closes panel.Series, day market.Date) (indices Indices, ok bool) {
	levels := closes.Between(0, day).Values
	if !closes.Dates.Has(day) || len(levels) <= realisedReturns {
		return Indices{}, false
	}
	levels = levels[len(levels)-realisedReturns-1:]
	returns := make([]float64, realisedReturns)
	for i := range returns {
		if levels[i] <= 0 || levels[i+1] <= 0 {
			return Indices{}, false
		}
		returns[i] = math.Log(levels[i+1] / levels[i])
	}
	_, deviation := crosssection.MeanDeviation(returns)
	return Indices{VIX: 100 * deviation * math.Sqrt(tradingDaysAYear), Skew: 100 - 10*stat.Skew(returns, nil)}, deviation > 0
}
