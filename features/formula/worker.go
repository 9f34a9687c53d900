package formula

import (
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
	stretches [][]rolling.Stretch // for each reach

	block          block
	requestCursors []int
	wanted         []wanted

	tile    tile
	answers answers
	memory  []float64
	values  [][]float64 // for each buffer
	spare   []float64
	runner  rolling.Runner
}

// wanted is a request that names the stock at hand.
type wanted struct{ request, day, place int }

// idleWorkers keep their memory, which is never read before it is written, except in cells that are not used.
var idleWorkers = sync.Pool{New: func() any { return new(worker) }}

func newWorker(p *pass, s *span, requests []request, stretches [][]rolling.Stretch) *worker {
	w, size := idleWorkers.Get().(*worker), len(s.days)*lanes
	w.pass, w.requests, w.stretches = p, requests, stretches
	w.requestCursors = make([]int, len(requests))
	w.answers.reset(requests, p.outputs)
	// An odd number of days apart, the same day of different buffers does not compete for one place in the cache.
	stride := (len(s.days) | 1) * lanes
	w.memory, w.values = slices.Grow(w.memory[:0], (p.buffers+3)*stride), nil
	for i := range p.buffers + 3 {
		w.values = append(w.values, w.memory[i*stride:i*stride+size])
	}
	w.block, w.spare = block{span: s, rows: make([][blockStocks]int32, len(s.days))}, w.values[p.buffers]
	w.tile = tile{span: s, rows: make([]int32, size), traded: w.values[p.buffers+1], adjusted: w.values[p.buffers+2]}
	for _, step := range p.steps {
		if step.isConstant() {
			for _, days := range stretches[step.reach] {
				vector.Fill(cells(w.values[step.buffer], days.From, days.End), step.value)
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
	*w = worker{memory: w.memory, answers: answers{memory: w.answers.memory}}
	idleWorkers.Put(w)
}

// take evaluates neighbouring stocks, or leaves them in the tile until it is full.
func (w *worker) take(symbols []market.Symbol) {
	w.block.load(symbols, max(0, w.requests[0].day-w.far), w.requests[len(w.requests)-1].day)
	for k, symbol := range symbols {
		w.addStock(k, symbol)
	}
}

// addStock splits the days asked for at the stock's ex-dividend days. Between two of those, adjusting backwards
// from any day gives the same bits, so the days can share a lane.
func (w *worker) addStock(k int, symbol market.Symbol) {
	w.wanted = w.wanted[:0]
	for i := range w.requests {
		if r := &w.requests[i]; panel.Seek(r.symbols, &w.requestCursors[i], symbol) {
			w.wanted = append(w.wanted, wanted{i, r.day, w.requestCursors[i]})
		}
	}
	s := w.block.span
	listed, _ := s.panel.Listing(symbol, s.days[w.wanted[len(w.wanted)-1].day])
	listedOn, _ := slices.BinarySearch(s.days, listed)
	for rest := w.wanted; len(rest) > 0; {
		first, end, n := rest[0].day, w.block.nextExDay(k, rest[0].day), 1
		for n < len(rest) && rest[n].day < end && first >= listedOn { // a bar from before the listing date has no past
			n++
		}
		life := rolling.Life{First: min(listedOn, first), Last: rest[n-1].day}
		for _, day := range rest[:n] {
			w.answers.route(len(w.tile.lives), day.request, day.place)
		}
		if w.tile.add(&w.block, k, symbol, listed, life, max(life.First, first-w.far)); len(w.tile.lives) == lanes {
			w.evaluateTile()
		}
		rest = rest[n:]
	}
}
