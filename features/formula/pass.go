package formula

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// pass evaluates outputs for tiles of stocks. Its leaves are fields, constants and finished cross-sections.
type pass struct {
	steps   []step // in the order of evaluation
	reaches []reach
	far     int
	outputs int
	buffers int // how many series are in use at once, at most
}

type step struct {
	*node
	buffer  int
	args    []int // their buffers
	reach   int   // an index into reaches
	outputs []slot
}

type slot struct{ column, ago int }

func newPass(nodes []*node, outputs []Output) *pass {
	p, needed, stepOf := &pass{outputs: len(outputs)}, needsOf(nodes, outputs, false), map[*node]int{}
	for _, n := range nodes {
		if r, found := needed[n]; found {
			p.reaches, p.far = appendNew(p.reaches, r), max(p.far, r.far)
			stepOf[n], p.steps = len(p.steps), append(p.steps, step{node: n, reach: slices.Index(p.reaches, r)})
		}
	}
	for column, output := range outputs {
		s := &p.steps[stepOf[output.Formula.node]]
		s.outputs = append(s.outputs, slot{column, output.Ago})
	}
	p.shareBuffers()
	return p
}

// shareBuffers hands a step's buffer on once its last reader is done, so that the work stays in the cache.
// A constant keeps its own. It goes backwards, where the last reader comes first.
func (p *pass) shareBuffers() {
	var free []int
	held := map[*node]int{}
	bufferOf := func(n *node) int {
		if buffer, found := held[n]; found {
			return buffer
		}
		if last := len(free) - 1; last >= 0 && !n.isConstant() {
			held[n], free = free[last], free[:last]
		} else {
			held[n], p.buffers = p.buffers, p.buffers+1
		}
		return held[n]
	}
	for i := range slices.Backward(p.steps) {
		s := &p.steps[i]
		if s.buffer = bufferOf(s.node); s.across == nil {
			for _, arg := range s.node.args {
				s.args = append(s.args, bufferOf(arg))
			}
		}
		if !s.isConstant() {
			free = append(free, s.buffer)
		}
	}
}

// answer fills in requests, which are in order of day.
func (p *pass) answer(s *span, requests []request) {
	var symbols []market.Symbol
	for _, r := range requests {
		symbols = union(symbols, r.symbols)
	}
	stretches := make([][]rolling.Stretch, len(p.reaches))
	for i, r := range p.reaches {
		stretches[i] = r.stretches(requests)
	}
	blocks := slices.Collect(slices.Chunk(symbols, blockStocks))
	var taken atomic.Int64
	parallel.Do(min(len(blocks), runtime.GOMAXPROCS(0)), func(int) {
		w := newWorker(p, s, requests, stretches)
		for i := int(taken.Add(1)) - 1; i < len(blocks); i = int(taken.Add(1)) - 1 {
			w.take(blocks[i])
		}
		w.finish()
	})
}

// stretches returns the days that a reach covers from the requests' days.
func (r reach) stretches(requests []request) (all []rolling.Stretch) {
	for _, request := range requests {
		switch s, last := (rolling.Stretch{From: max(0, request.day-r.far), End: request.day - r.near + 1}), len(all)-1; {
		case s.End <= s.From:
		case last >= 0 && s.From <= all[last].End:
			all[last].End = s.End
		default:
			all = append(all, s)
		}
	}
	return all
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
