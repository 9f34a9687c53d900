package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
)

// evaluateTile takes every step for the tile's stocks, hands the outputs to the requests, and empties the tile.
func (w *worker) evaluateTile() {
	for i := range w.steps {
		s := &w.steps[i]
		if s.moving != nil {
			var series [rolling.MaxSeries][]float64
			for k, arg := range s.args {
				series[k] = w.values[arg]
			}
			w.runner.Run(w.values[s.buffer], s.moving, series[:len(s.args)], w.tile.lives, w.stretches[s.reach])
		} else {
			for _, days := range w.stretches[s.reach] {
				w.evaluateDays(s, days.From, days.End)
			}
		}
		for _, output := range s.outputs {
			w.answers.collect(w.values[s.buffer], output, w.tile.lives)
		}
	}
	w.answers.deliver()
	w.tile.clear()
}

// evaluateDays sets the values of a step without a window, from one day up to another.
func (w *worker) evaluateDays(s *step, from, end int) {
	switch dst := w.values[s.buffer]; {
	case s.each != nil:
		var args [3][]float64
		for k, arg := range s.args {
			args[k] = cells(w.values[arg], from, end)
		}
		s.each(cells(dst, from, end), args[0], args[1], args[2])
	case s.lag > 0:
		if first := max(from, s.lag); first < end {
			copy(cells(dst, first, end), cells(w.values[s.args[0]], first-s.lag, end-s.lag))
		}
		for lane, life := range w.tile.lives {
			for d := from; d < min(end, life.First+s.lag); d++ {
				dst[d*lanes+lane] = math.NaN()
			}
		}
	case s.field != noField:
		w.tile.read(dst, w.spare, s.field, from, end)
	case s.fundamental != "":
		w.tile.readFundamental(dst, w.spare, s.fundamental, from, end)
	case s.across != nil:
		w.tile.readSection(dst, s.node, from, end)
	}
}
