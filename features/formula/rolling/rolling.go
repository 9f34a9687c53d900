// Package rolling holds the statistics of a moving window over one stock's days.
//
// Each is a function of the window's values alone, with no running sum, so it gives the same bits wherever a run
// began. As in pandas, a NaN or an infinity is a missing value, and one value is enough for a result.
// Products are converted to float64 before they are added, which stops a compiler from fusing the two.
package rolling

import "github.com/dailyalpha/dailyalpha/features/formula/vector"

// MaxSeries is the most series that a statistic takes.
const MaxSeries = 4

// Window is what a statistic sees: the days on which no series is missing, oldest first.
type Window struct {
	Series [][]float64
	// Marks has a number for each of those days, looked up by its age: a weight or a time.
	Marks []float64
	// Days is the window's length with its missing days. It is less than asked for just after a listing.
	Days  int
	Param float64

	// For Corr, in a window with gaps: the series as given, from the stock's lane on, and today's number.
	given   [MaxSeries][]float64
	today   int
	present []float64
	// For Quantile: the first series from its first window on, the place of this window in it, and the last one sorted.
	all                  []float64
	from                 int
	sorted               []float64
	sortedFrom, sortedTo int
}

// Statistic is a moving statistic, ready to run.
type Statistic struct {
	Of     func(*Window) float64 // never called on an empty window
	Empty  float64               // the result for one
	Length int
	Marks  []float64 // for a full window, oldest first; nil if Of reads none
	Param  float64
	// Kernel, if there is one, is Of for whole windows of many stocks. Sorts says that Of is Quantile, which has its own.
	Kernel vector.Moving
	Sorts  bool
}

// Marks returns the mark of each age from length − 1 down to 0, which is today.
func Marks(length int, mark func(age float64) float64) []float64 {
	marks := make([]float64, length)
	for i := range marks {
		marks[i] = mark(float64(length - 1 - i))
	}
	return marks
}

// Time marks today as 0, yesterday as −1, and so on.
func Time(age float64) float64 { return -age }

func isFinite(value float64) bool { return value*0 == 0 }
