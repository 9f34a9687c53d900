package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// sectionDays bounds the memory for a cross-sectional operator's arguments.
const sectionDays = 256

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
	s := &span{panel: p, days: days, sections: map[*node][][]float64{}}
	for _, day := range days {
		s.bars = append(s.bars, p.Bars(day))
	}
	for n := range g.needs {
		if n.field == noField || n.field == daysListedField {
			continue
		}
		columns, gaps := make([][]float64, len(days)), make([]int, len(days))
		for d := range days {
			if columns[d] = s.column(n.field, d); n.dataset() != nil {
				gaps[d] = countNaN(columns[d])
			}
		}
		s.columns[n.field], s.gaps[n.field] = columns, gaps
	}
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

// evaluateSection works out a cross-sectional node on every day that the scored days reach. Each day's arguments
// are as they were seen on that day, so the result is the same for all later days.
func (s *span) evaluateSection(c section, r reach, scored []request) {
	var requests []request
	next := 0
	for _, request := range scored {
		for next = max(next, request.day-r.far); next <= request.day-r.near; next++ {
			requests = append(requests, s.requestAll(next))
		}
	}
	results, op := make([][]float64, len(s.days)), c.node.across
	for ; len(requests) > 0; requests = requests[min(len(requests), sectionDays):] {
		batch := requests[:min(len(requests), sectionDays)]
		c.pass.answer(s, batch)
		parallel.Do(len(batch), func(i int) {
			day, args := batch[i].day, batch[i].columns
			switch results[day] = args[0]; {
			case op.summarise != nil:
				results[day] = []float64{op.summarise(args)}
			case op.byIndustry:
				groups, _ := features.Industries(s.panel, s.days[day], batch[i].symbols)
				crosssection.ByGroup(args[0], groups, op.transform)
			default:
				op.transform(args[0])
			}
		})
		clear(batch)
	}
	s.sections[c.node] = results
}

func (s *span) requestAll(day int) request { return request{day: day, symbols: s.bars[day].Symbols} }
