package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// span is consecutive trading days with all that a program reads on them.
type span struct {
	panel *panel.Panel
	days  market.Calendar
	bars  []*panel.Bars
	// columns and sections hold, for each day, a value for each row of its bars; a summary has only one.
	columns  [fieldCount][][]float64
	sections map[*node][][]float64
	// gaps counts, for each field that bars may lack, the bars that do on each day.
	gaps [fieldCount][]int
}

func (g *Program) newSpan(p *panel.Panel, days market.Calendar) *span {
	s := &span{panel: p, days: days, bars: make([]*panel.Bars, len(days)), sections: map[*node][][]float64{}}
	for _, n := range g.fields {
		s.columns[n.field], s.gaps[n.field] = make([][]float64, len(days)), make([]int, len(days))
	}
	s.columns[volumeField] = make([][]float64, len(days)) // the VWAP needs it too
	parallel.Do(len(days), func(d int) {
		s.bars[d] = p.Bars(days[d])
		s.columns[volumeField][d] = s.bars[d].Volume
		for _, n := range g.fields {
			if s.columns[n.field][d] = s.column(n.field, d); n.dataset() != nil {
				s.gaps[n.field][d] = countNaN(s.columns[n.field][d])
			}
		}
	})
	return s
}

func (s *span) column(f field, d int) []float64 {
	switch bars := s.bars[d]; f {
	case openField:
		return bars.Open
	case highField:
		return bars.High
	case lowField:
		return bars.Low
	case closeField:
		return bars.Close
	case preCloseField:
		return bars.PreClose
	case volumeField:
		return bars.Volume
	case floatSharesField:
		return s.panel.FloatShares(s.days[d])
	case totalSharesField:
		return s.panel.TotalShares(s.days[d])
	default: // the amount, or the VWAP that comes from it
		return bars.Amount
	}
}

func countNaN(x []float64) (count int) {
	for _, value := range x {
		if math.IsNaN(value) {
			count++
		}
	}
	return count
}
