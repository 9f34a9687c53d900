package formula

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// tileStocks is how many neighbouring stocks a worker takes at a time; their bars share cache lines.
const tileStocks = 32

// pass evaluates outputs stock by stock. Its leaves are fields, constants and finished cross-sections.
type pass struct {
	steps   []step // in the order of evaluation
	reaches []reach
	far     int
	outputs []slot
}

type step struct {
	*node
	args  []int // their steps
	reach int   // an index into reaches
}

type slot struct{ step, ago int }

func newPass(nodes []*node, outputs []Output) *pass {
	p, needed, stepOf := &pass{}, needsOf(nodes, outputs, false), map[*node]int{}
	for _, n := range nodes {
		r, found := needed[n]
		if !found {
			continue
		}
		p.reaches, p.far = appendNew(p.reaches, r), max(p.far, r.far)
		s := step{node: n, reach: slices.Index(p.reaches, r)}
		if n.across == nil {
			for _, arg := range n.args {
				s.args = append(s.args, stepOf[arg])
			}
		}
		stepOf[n], p.steps = len(p.steps), append(p.steps, s)
	}
	for _, output := range outputs {
		p.outputs = append(p.outputs, slot{stepOf[output.Formula.node], output.Ago})
	}
	return p
}

// request asks for the outputs of some stocks that traded on a day.
type request struct {
	day     int             // an index into the span
	symbols []market.Symbol // in order
	columns [][]float64     // the answer: for each output, a value for each stock
}

// answer fills in requests, which are in order of day.
func (p *pass) answer(s *span, requests []request) {
	var symbols []market.Symbol
	for i := range requests {
		r := &requests[i]
		values := make([]float64, len(p.outputs)*len(r.symbols))
		r.columns = make([][]float64, len(p.outputs))
		for c := range r.columns {
			r.columns[c] = values[c*len(r.symbols):][:len(r.symbols):len(r.symbols)]
		}
		symbols = union(symbols, r.symbols)
	}
	tiles := slices.Collect(slices.Chunk(symbols, tileStocks))
	var taken atomic.Int64
	parallel.Do(min(len(tiles), runtime.GOMAXPROCS(0)), func(int) {
		w := newWorker(p, s, requests)
		for i := int(taken.Add(1)) - 1; i < len(tiles); i = int(taken.Add(1)) - 1 {
			for _, symbol := range tiles[i] {
				w.evaluateStock(symbol)
			}
		}
	})
}

// union adds sorted symbols to sorted symbols.
func union(all, more []market.Symbol) []market.Symbol {
	known, cursor := all, 0
	for _, symbol := range more {
		if !panel.Seek(known, &cursor, symbol) {
			all = append(all, symbol)
		}
	}
	if len(all) > len(known) {
		slices.Sort(all)
	}
	return all
}
