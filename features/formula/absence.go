package formula

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// toleratedGaps is the share of a day's bars that may lack a share count before that input counts as absent.
const toleratedGaps = 0.1

// shortcomings says what the bars lack for a day, though every feature can still be worked out.
func (g *Program) shortcomings(s *span, day int) (degraded []run.Degradation) {
	if day+1 < g.Lookback {
		degraded = append(degraded, run.Degradation{Reason: run.ShortHistory, Detail: fmt.Sprintf(
			"the features read %d trading days, and the bars begin %d days back, on %s", g.Lookback, day+1, s.days[0])})
	}
	withoutAmount, undated := 0, 0
	for _, n := range g.sources {
		switch n.field {
		case amountField, vwapField:
			from, end := g.daysRead(n, day)
			total := 0
			for _, gaps := range s.gaps[n.field][from:end] {
				total += gaps
			}
			withoutAmount = max(withoutAmount, total)
		case daysListedField:
			for _, symbol := range s.bars[day].Symbols {
				if _, known := s.panel.Listing(symbol, s.days[day]); !known {
					undated++
				}
			}
		}
	}
	if withoutAmount > 0 {
		degraded = append(degraded, run.Degradation{Reason: run.NoAmount, Detail: fmt.Sprintf("%d bars have no amount", withoutAmount)})
	}
	if undated > 0 {
		degraded = append(degraded, run.Degradation{Reason: run.NoListingDate, Detail: fmt.Sprintf("$days_listed counts from the first bar for %d stocks", undated)})
	}
	return degraded
}

func (g *Program) daysRead(n *node, day int) (from, end int) {
	return max(0, day-g.needs[n].far), max(0, day-g.needs[n].near+1)
}

// lacks returns each output's absent inputs.
func (g *Program) lacks(s *span, r request) [][]string {
	absent := map[*node]string{}
	for _, n := range g.sources {
		if name := g.absentInput(s, n, r); name != "" {
			absent[n] = name
		}
	}
	lacks := make([][]string, len(g.outputs))
	for c, sources := range g.readBy {
		for _, n := range sources {
			if name, found := absent[n]; found {
				lacks[c] = appendNew(lacks[c], name)
			}
		}
	}
	return lacks
}

// absentInput returns the name of what a source reads if that is absent, and otherwise "".
func (g *Program) absentInput(s *span, n *node, r request) string {
	today := s.days[r.day : r.day+1]
	switch {
	case n.fundamental != "":
		value := []float64{0}
		if !slices.ContainsFunc(r.symbols, func(symbol market.Symbol) bool {
			s.panel.Fundamental(value, n.fundamental, symbol, today)
			return !math.IsNaN(value[0])
		}) {
			return "fundamentals." + n.fundamental
		}
	case n.across != nil:
		if !slices.ContainsFunc(r.symbols, func(symbol market.Symbol) bool { return s.panel.Industry(symbol, today[0]) != "" }) {
			return "industries"
		}
	case n.field == floatSharesField || n.field == totalSharesField:
		for d, end := g.daysRead(n, r.day); d < end; d++ {
			if float64(s.gaps[n.field][d]) > toleratedGaps*float64(len(s.bars[d].Symbols)) {
				return map[field]string{floatSharesField: "float_shares", totalSharesField: "total_shares"}[n.field]
			}
		}
	}
	return ""
}

// Absences names the features that lack an input, and those that have no value for any stock.
func (g *Program) Absences(day Day) []run.Degradation {
	var causes []string
	affected := map[string][]string{}
	for c, output := range g.outputs {
		var cause string
		switch {
		case len(day.Lacks[c]) > 0:
			cause = "lack " + strings.Join(day.Lacks[c], ", ")
		case !day.hasValue[c].Load():
			cause = "have no value for any stock"
		default:
			continue
		}
		causes, affected[cause] = appendNew(causes, cause), appendNew(affected[cause], output.Name)
	}
	var degraded []run.Degradation
	for _, cause := range causes {
		detail := fmt.Sprintf("features that %s: %s", cause, strings.Join(affected[cause], ", "))
		degraded = append(degraded, run.Degradation{Reason: run.AbsentInput, Detail: detail})
	}
	return degraded
}
