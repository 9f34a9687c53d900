package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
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
			w.deliver(w.values[s.buffer], output)
		}
	}
	w.tile.clear()
	for i := range w.routes {
		w.routes[i] = w.routes[i][:0]
	}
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

// deliver copies an output into the requests.
func (w *worker) deliver(values []float64, output slot) {
	answers := w.spare[:lanes]
	for i, routes := range w.routes {
		r := &w.requests[i]
		d := r.day - output.ago
		if d >= 0 {
			vector.Finite(answers, values[d*lanes:])
		}
		if output.ago > 0 {
			for lane, life := range w.tile.lives {
				if d < life.First {
					answers[lane] = math.NaN()
				}
			}
		}
		column := r.columns[output.column]
		for _, route := range routes {
			copy(column[route.place:], answers[route.lane:][:route.count])
		}
	}
}
