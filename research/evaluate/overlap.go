package evaluate

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/returns"
)

// holding is the dates between which a day's label is earned.
type holding struct{ entry, exit market.Date }

func holdingOf(l label.Label, calendar market.Calendar, day market.Date) holding {
	exit, _ := l.KnownOn(calendar, day)
	if l.Monthly {
		return holding{day, exit}
	}
	return holding{calendar.NextOpen(day), exit}
}

// overlapping returns how many of the later holdings begin before the i-th ends.
func overlapping(held []holding, i int) (n int) {
	for i+n+1 < len(held) && held[i+n+1].entry < held[i].exit {
		n++
	}
	return n
}

// tValue returns the mean over its standard error, which counts the covariance of each pair of values whose holdings
// overlap (Hansen and Hodrick), with Harvey, Leybourne and Newbold's correction for a short sample, and is never below
// the plain one. Without overlap it is Student's t. NaNs are passed over. It is NaN if over half of all pairs overlap.
func tValue(x []float64, held []holding) float64 {
	mean, deviation := crosssection.MeanDeviation(x)
	var n, pairs, products float64
	for i, value := range x {
		if math.IsNaN(value) {
			continue
		}
		n, pairs, products = n+1, pairs+1, products+(value-mean)*(value-mean)
		for _, later := range x[i+1:][:overlapping(held, i)] {
			if !math.IsNaN(later) {
				pairs, products = pairs+2, products+2*(value-mean)*(later-mean)
			}
		}
	}
	if deviation == 0 || pairs > n*n/2 {
		return math.NaN()
	}
	return mean / math.Sqrt(max(products/(n*n-pairs), deviation*deviation/n))
}

// sleevesOf returns how many holdings are usually open at once. Dealing the days out in turn to so many sleeves
// gives each a chain of returns that do not overlap, and so may be compounded.
func sleevesOf(held []holding) int {
	open := make([]int, len(held))
	for i := range held {
		open[i] = overlapping(held, i)
	}
	// The last ones have no followers to count.
	if whole := len(held) - slices.Max(open); whole > 0 {
		open = open[:whole]
	}
	slices.Sort(open)
	return 1 + open[len(open)/2]
}

// chain returns one sleeve's share of a series.
func chain(x []float64, sleeve, sleeves int) (own []float64) {
	for i := sleeve; i < len(x); i += sleeves {
		own = append(own, x[i])
	}
	return own
}

// curve returns the cumulative return of money split equally between the sleeves.
func curve(x []float64, sleeves int) []float64 {
	totals := make([]float64, len(x))
	for sleeve := range sleeves {
		own := returns.Cumulative(chain(x, sleeve, sleeves))
		for i := sleeve; i < len(x); i++ {
			totals[i] += own[(i-sleeve)/sleeves] / float64(sleeves)
		}
	}
	return totals
}

// meanDrawdown averages the sleeves' deepest falls. That of the curve would be too small, as each step of it is smoothed.
func meanDrawdown(x []float64, sleeves int) float64 {
	falls := make([]float64, sleeves)
	for sleeve := range falls {
		falls[sleeve] = returns.Summarise(chain(x, sleeve, sleeves), 1).MaxDrawdown
	}
	return crosssection.Mean(falls)
}
