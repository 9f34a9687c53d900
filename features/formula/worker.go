package formula

import (
	"math"
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// worker evaluates a pass for one tile of stocks after another, in symbol order.
type worker struct {
	*pass
	requests  []request
	stretches [][]stretch // for each reach

	stock          stock
	requestCursors []int
	wanted         []wanted

	tile   tile
	places [][lanes]int32 // for each request, where each lane's answer goes, or unwanted
	memory []float64
	values [][]float64 // for each buffer
	spare  []float64
	runner rolling.Runner
}

// wanted is a request that names the stock at hand.
type wanted struct{ request, day, place int }

const unwanted = -1

// idleWorkers keep their memory, which is never read before it is written, except in cells that are not used.
var idleWorkers = sync.Pool{New: func() any { return new(worker) }}

func newWorker(p *pass, s *span, requests []request, stretches [][]stretch) *worker {
	w, size := idleWorkers.Get().(*worker), len(s.days)*lanes
	w.pass, w.requests, w.stretches = p, requests, stretches
	w.requestCursors, w.places = make([]int, len(requests)), make([][lanes]int32, len(requests))
	// An odd number of days apart, the same day of different buffers does not compete for one place in the cache.
	stride := (len(s.days) | 1) * lanes
	w.memory, w.values = slices.Grow(w.memory[:0], (p.buffers+3)*stride), nil
	for i := range p.buffers + 3 {
		w.values = append(w.values, w.memory[i*stride:i*stride+size])
	}
	w.stock, w.spare = stock{span: s, bars: make([]bar, len(s.days))}, w.values[p.buffers]
	w.tile = tile{span: s, rows: make([]int32, size), traded: w.values[p.buffers+1], adjusted: w.values[p.buffers+2]}
	for _, step := range p.steps {
		if step.isConstant() {
			for _, days := range stretches[step.reach] {
				vector.Fill(cells(w.values[step.buffer], days.from, days.end), step.value)
			}
		}
	}
	return w
}

// finish evaluates the last stocks, and ends the worker.
func (w *worker) finish() {
	if len(w.tile.lives) > 0 {
		w.evaluateTile()
	}
	*w = worker{memory: w.memory}
	idleWorkers.Put(w)
}

// take evaluates neighbouring stocks, or leaves them in the tile until it is full.
func (w *worker) take(symbols []market.Symbol) {
	w.stock.skipTo(symbols[0], max(0, w.requests[0].day-w.far), w.requests[len(w.requests)-1].day)
	for _, symbol := range symbols {
		w.addStock(symbol)
	}
}

// addStock splits the days asked for at the stock's ex-dividend days. Between two of those, adjusting backwards
// from any day gives the same bits, so the days can share a lane.
func (w *worker) addStock(symbol market.Symbol) {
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
		w.addLane(rest[:n])
		rest = rest[n:]
	}
}

func (w *worker) addLane(days []wanted) {
	lane := len(w.tile.lives)
	for i := range w.places {
		w.places[i][lane] = unwanted
	}
	for _, day := range days {
		w.places[day.request][lane] = int32(day.place)
	}
	// A bar from before the listing date has no past.
	life := rolling.Life{First: min(w.stock.listedOn, days[0].day), Last: days[len(days)-1].day}
	if w.tile.add(&w.stock, life, max(life.First, days[0].day-w.far)); lane == lanes-1 {
		w.evaluateTile()
	}
}

func (w *worker) evaluateTile() {
	for i := range w.steps {
		s := &w.steps[i]
		for _, days := range w.stretches[s.reach] {
			w.evaluateStep(s, days.from, days.end)
		}
		for _, output := range s.outputs {
			w.deliver(w.values[s.buffer], output)
		}
	}
	w.tile.clear()
}

// evaluateStep sets a step's values from one day up to another.
func (w *worker) evaluateStep(s *step, from, end int) {
	switch dst := w.values[s.buffer]; {
	case s.each != nil:
		var args [3][]float64
		for k, arg := range s.args {
			args[k] = cells(w.values[arg], from, end)
		}
		s.each(cells(dst, from, end), args[0], args[1], args[2])
	case s.moving != nil:
		var series [rolling.MaxSeries][]float64
		for k, arg := range s.args {
			series[k] = w.values[arg]
		}
		w.runner.Run(dst, s.moving, series[:len(s.args)], w.tile.lives, from, end-1)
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
	for i := range w.requests {
		r, places := &w.requests[i], &w.places[i]
		column, d := r.columns[output.column], r.day-output.ago
		for lane, life := range w.tile.lives {
			if place := places[lane]; place != unwanted {
				value := math.NaN()
				if d >= life.First && values[d*lanes+lane]*0 == 0 {
					value = values[d*lanes+lane] + 0 // −0 becomes 0
				}
				column[place] = value
			}
		}
	}
}
