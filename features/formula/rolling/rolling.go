// Package rolling holds the statistics of a moving window over one stock's days.
//
// Each is a function of the window's values alone, with no running sum, so it gives the same bits wherever a run
// began. As in pandas, a NaN or an infinity is a missing value, and one value is enough for a result.
package rolling

import "math"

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

	// For Corr, in a window with gaps: the series as given, and the index of today in them.
	given [MaxSeries][]float64
	today int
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

// Runner holds the memory that Run reuses. Its zero value is ready, for one goroutine.
type Runner struct {
	window  Window
	views   [MaxSeries][]float64
	compact [MaxSeries][]float64
	days    []int
	marks   []float64
}

// Run sets dst[d] for the days from one index to another, both included. No day before index first exists.
func (r *Runner) Run(dst []float64, s *Statistic, series [][]float64, first, from, to int) {
	start := max(first, from-s.Length+1)
	w := &r.window
	w.Series, w.Param, w.sortedFrom, w.sortedTo = r.views[:len(series)], s.Param, 0, 0
	for _, x := range series {
		if !allFinite(x[start : to+1]) {
			r.runWithGaps(dst, s, series, start, from, to)
			return
		}
	}
	w.all = series[0]
	for d := from; d <= to; d++ {
		w.from = max(start, d-s.Length+1)
		w.Days = d + 1 - w.from
		for i, x := range series {
			r.views[i] = x[w.from : d+1]
		}
		if s.Marks != nil {
			w.Marks = s.Marks[s.Length-w.Days:]
		}
		dst[d] = s.Of(w)
	}
}

func (r *Runner) runWithGaps(dst []float64, s *Statistic, series [][]float64, start, from, to int) {
	r.dropGaps(series, start, to)
	w, low, high := &r.window, 0, 0
	w.all = r.compact[0]
	copy(w.given[:], series)
	for d := from; d <= to; d++ {
		for high < len(r.days) && r.days[high] <= d {
			high++
		}
		for low < high && r.days[low] <= d-s.Length {
			low++
		}
		if low == high {
			dst[d] = s.Empty
			continue
		}
		w.from, w.today, w.Days = low, d, min(s.Length, d+1-start)
		for i := range series {
			r.views[i] = r.compact[i][low:high]
		}
		if s.Marks != nil {
			w.Marks = r.marksOf(s, r.days[low:high], d)
		}
		dst[d] = s.Of(w)
	}
}

func (r *Runner) dropGaps(series [][]float64, start, to int) {
	r.days = r.days[:0]
	for d := start; d <= to; d++ {
		var probe float64
		for _, x := range series {
			probe += x[d] * 0
		}
		if probe == 0 {
			r.days = append(r.days, d)
		}
	}
	for i, x := range series {
		kept := r.compact[i][:0]
		for _, d := range r.days {
			kept = append(kept, x[d])
		}
		r.compact[i] = kept
	}
}

func (r *Runner) marksOf(s *Statistic, days []int, today int) []float64 {
	if days[0] == today+1-len(days) { // no gap among them
		return s.Marks[s.Length-len(days):]
	}
	r.marks = r.marks[:0]
	for _, d := range days {
		r.marks = append(r.marks, s.Marks[s.Length-1-(today-d)])
	}
	return r.marks
}

func allFinite(x []float64) bool {
	for _, value := range x {
		if math.IsNaN(value * 0) { // as it is for an infinity too
			return false
		}
	}
	return true
}
