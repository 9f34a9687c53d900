package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// worker evaluates a pass for one stock after another, in symbol order. Its series are indexed by the span's days.
type worker struct {
	*pass
	span     *span
	requests []request
	values   [][]float64 // for each step
	runner   rolling.Runner

	requestCursors []int
	wanted         []wanted
	stretches      [][]stretch // for each reach
	stock          stock
}

// wanted is a request that names the stock at hand.
type wanted struct{ request, day, place int }

// stretch is consecutive days, both ends included.
type stretch struct{ from, to int }

func newWorker(p *pass, s *span, requests []request) *worker {
	w := &worker{
		pass: p, span: s, requests: requests, values: make([][]float64, len(p.steps)), stock: newStock(s),
		requestCursors: make([]int, len(requests)), stretches: make([][]stretch, len(p.reaches)),
	}
	// An odd number of cache lines apart, the same day of different steps does not compete for one place in the cache.
	stride := (len(s.days)/16)*16 + 24
	memory := make([]float64, len(p.steps)*stride)
	for i, step := range p.steps {
		w.values[i] = memory[i*stride:][:len(s.days)]
		if step.isConstant() {
			fill(w.values[i], step.value)
		}
	}
	return w
}

// evaluateStock splits the days asked for at the stock's ex-dividend days. Between two of those, adjusting
// backwards from any day gives the same bits, so the days can share their work.
func (w *worker) evaluateStock(symbol market.Symbol) {
	w.wanted = w.wanted[:0]
	for i := range w.requests {
		if r := &w.requests[i]; panel.Seek(r.symbols, &w.requestCursors[i], symbol) {
			w.wanted = append(w.wanted, wanted{i, r.day, w.requestCursors[i]})
		}
	}
	w.stock.load(symbol, max(0, w.wanted[0].day-w.far), w.wanted[len(w.wanted)-1].day)
	for rest := w.wanted; len(rest) > 0; {
		n := 1
		for n < len(rest) && w.stock.sharesHistory(rest[n-1].day, rest[n].day) {
			n++
		}
		w.evaluateDays(rest[:n])
		rest = rest[n:]
	}
}

func (w *worker) evaluateDays(days []wanted) {
	// A bar from before the listing date has no past.
	first := min(w.stock.listedOn, days[0].day)
	w.stock.adjust(max(first, days[0].day-w.far), days[len(days)-1].day)
	for i, r := range w.reaches {
		w.stretches[i] = appendStretches(w.stretches[i][:0], days, r, first)
	}
	for i := range w.steps {
		for _, s := range w.stretches[w.steps[i].reach] {
			w.evaluateStep(i, first, s.from, s.to+1)
		}
	}
	for _, day := range days {
		columns := w.requests[day.request].columns
		for c, output := range w.outputs {
			value := math.NaN()
			if d := day.day - output.ago; d >= first {
				value = finiteOrNaN(w.values[output.step][d])
			}
			columns[c][day.place] = value + 0 // −0 becomes 0
		}
	}
}

func appendStretches(stretches []stretch, days []wanted, r reach, first int) []stretch {
	for _, day := range days {
		switch s, last := (stretch{max(first, day.day-r.far), day.day - r.near}), len(stretches)-1; {
		case s.to < s.from:
		case last >= 0 && s.from <= stretches[last].to+1:
			stretches[last].to = s.to
		default:
			stretches = append(stretches, s)
		}
	}
	return stretches
}

// evaluateStep sets a step's values from one day up to another. No day before first exists.
func (w *worker) evaluateStep(i, first, from, end int) {
	s, dst := &w.steps[i], w.values[i][from:end]
	switch {
	case s.each != nil:
		var args [3][]float64
		for k, arg := range s.args {
			args[k] = w.values[arg][from:end]
		}
		s.each(dst, args[0], args[1], args[2])
	case s.moving != nil:
		var series [rolling.MaxSeries][]float64
		for k, arg := range s.args {
			series[k] = w.values[arg]
		}
		w.runner.Run(w.values[i], s.moving, series[:len(s.args)], first, from, end-1)
	case s.lag > 0:
		unlisted := min(len(dst), max(0, first+s.lag-from))
		if fill(dst[:unlisted], math.NaN()); unlisted < len(dst) {
			copy(dst[unlisted:], w.values[s.args[0]][from+unlisted-s.lag:])
		}
	case s.field != noField:
		w.stock.read(dst, s.field, from)
	case s.fundamental != "":
		w.span.panel.Fundamental(dst, s.fundamental, w.stock.symbol, w.span.days[from:end])
	case s.across != nil:
		w.readSection(dst, s.node, from)
	}
}

func (w *worker) readSection(dst []float64, n *node, from int) {
	for i, values := range w.span.sections[n][from:][:len(dst)] {
		switch row := w.stock.rows[from+i]; {
		case n.across.summarise != nil:
			dst[i] = values[0]
		case row == suspended:
			dst[i] = math.NaN()
		default:
			dst[i] = values[row]
		}
	}
}
