package rolling

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/formula/vector"
)

const lanes = vector.Lanes

// longestSorted is the window beyond which sorting all lanes by insertion is slower than sorting each on its own.
const longestSorted = 512

// Life is the days of a lane: none exists before First, and none after Last is wanted.
type Life struct{ First, Last int }

// Runner holds the memory that Run reuses. Its zero value is ready, for one goroutine.
type Runner struct {
	single single
	sorted []float64
}

// Run sets dst for the days from one to another, both included. The series hold stocks side by side, one for each
// life. Kernels take all lanes at once; the windows that they leave undecided, or that a listing cuts short, are then
// worked out one by one.
func (r *Runner) Run(dst []float64, s *Statistic, series [][]float64, lives []Life, from, to int) {
	start := max(0, from-s.Length+1)
	undecided := true
	switch {
	case !slices.ContainsFunc(series[0][start*lanes:(to+1)*lanes], isFinite):
		vector.Fill(dst[from*lanes:(to+1)*lanes], s.Empty)
		return
	case s.Kernel != nil:
		undecided = runKernel(dst, s, series[0], series[len(series)-1], from, to)
	case s.Sorts && s.Length <= longestSorted && vector.Available.Replace != nil:
		undecided = r.runQuantile(dst, s, series[0], from, to)
	default:
		vector.Fill(dst[from*lanes:(to+1)*lanes], math.NaN())
	}
	for lane, life := range lives {
		if !undecided && life.First <= start {
			continue
		}
		isDone := func(d int) bool { return life.First <= max(0, d-s.Length+1) && isFinite(dst[d*lanes+lane]) }
		first, last := max(from, life.First), min(to, life.Last)
		for first <= last && isDone(first) {
			first++
		}
		for first <= last && isDone(last) {
			last--
		}
		if first <= last {
			r.single.run(dst, s, series, lane, max(life.First, first-s.Length+1), first, last)
		}
	}
}

func runKernel(dst []float64, s *Statistic, x, y []float64, from, to int) (undecided bool) {
	for from <= to {
		days, end := s.Length, to+1
		if from+1 < s.Length { // the series begin inside this day's window
			days, end = from+1, from+1
		}
		start, marks := from+1-days, s.Marks[max(0, len(s.Marks)-days):]
		if s.Kernel(dst[from*lanes:end*lanes], x[start*lanes:end*lanes], y[start*lanes:end*lanes], marks, days) {
			undecided = true
		}
		from = end
	}
	return undecided
}

var infinities = slices.Repeat([]float64{math.Inf(1)}, lanes)

// runQuantile keeps the window in order as it moves. Missing values gather at its ends.
func (r *Runner) runQuantile(dst []float64, s *Statistic, x []float64, from, to int) (undecided bool) {
	day := func(series []float64, d int) []float64 { return series[d*lanes:][:lanes] }
	r.sorted = append(r.sorted[:0], infinities...)
	for d, days := max(0, from-s.Length+1), 0; d <= to; d++ {
		leaving := infinities
		if days < s.Length {
			r.sorted, days = append(r.sorted, infinities...), days+1
		} else {
			leaving = day(x, d-days)
		}
		if vector.Available.Replace(r.sorted, leaving, day(x, d)); d < from {
			continue
		}
		below, above, share := neighbours(s.Param, days)
		lowest, low, high, highest, results := day(r.sorted, 0), day(r.sorted, below), day(r.sorted, above), day(r.sorted, days-1), day(dst, d)
		for lane := range results {
			if results[lane] = between(low[lane], high[lane], share); !isFinite(highest[lane] - lowest[lane]) {
				results[lane], undecided = math.NaN(), true
			}
		}
	}
	return undecided
}
