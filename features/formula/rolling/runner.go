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

// Stretch is consecutive days, from one up to another.
type Stretch struct{ From, End int }

// Runner holds the memory that Run reuses. Its zero value is ready, for one goroutine.
type Runner struct {
	single single
	left   []int // the days that it has to do
	sorted []float64
}

// Run sets dst on some days, which are in order. The series hold stocks side by side, one for each life.
// Kernels take all lanes at once; the windows that they leave undecided, or that a listing cuts short, are then
// worked out one by one.
func (r *Runner) Run(dst []float64, s *Statistic, series [][]float64, lives []Life, stretches []Stretch) {
	if len(stretches) == 0 {
		return
	}
	start, end := max(0, stretches[0].From-s.Length+1), stretches[len(stretches)-1].End
	isBlank, undecided := !slices.ContainsFunc(series[0][start*lanes:end*lanes], isFinite), false
	for _, days := range stretches {
		switch {
		case isBlank:
			vector.Fill(dst[days.From*lanes:days.End*lanes], s.Empty)
		case s.Kernel != nil:
			undecided = runKernel(dst, s, series[0], series[len(series)-1], days.From, days.End-1) || undecided
		case s.Sorts && s.Length <= longestSorted && vector.Available.Replace != nil:
			undecided = r.runQuantile(dst, s, series[0], days.From, days.End-1) || undecided
		default:
			vector.Fill(dst[days.From*lanes:days.End*lanes], math.NaN())
			undecided = true
		}
	}
	for lane, life := range lives {
		if isBlank || !undecided && life.First <= start {
			continue
		}
		r.left = r.left[:0]
		for _, days := range stretches {
			for d := max(days.From, life.First); d < min(days.End, life.Last+1); d++ {
				if life.First > max(0, d-s.Length+1) || !isFinite(dst[d*lanes+lane]) {
					r.left = append(r.left, d)
				}
			}
		}
		if len(r.left) > 0 {
			r.single.run(dst, s, series, lane, max(life.First, r.left[0]-s.Length+1), r.left)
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
