package formula

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// batchDays bounds the memory of a call with many days. Where batches are cut changes no value.
const batchDays = 32

// Evaluate gives visit the result for each universe, with its index, in order of date. A day's values do not depend
// on the other days, on the other stocks of its universe, or on what the panel holds outside its Lookback.
// Days with less history than that are degraded, and with less than required they are an error.
func (g *Program) Evaluate(p *panel.Panel, universes []features.Universe, required int, visit func(i int, day Day) error) error {
	return g.evaluate(p, universes, required, dayOfColumns, visit)
}

// EvaluateRows is Evaluate for a visit that wants only each day's Rows. It gets no Columns, which is quicker.
func (g *Program) EvaluateRows(p *panel.Panel, universes []features.Universe, required int, visit func(i int, day Day) error) error {
	return g.evaluate(p, universes, required, dayOfRows, visit)
}

func (g *Program) evaluate(p *panel.Panel, universes []features.Universe, required int, newDay func(outputs, stocks int) Day, visit func(int, Day) error) error {
	order, windows := make([]int, len(universes)), make([]market.Calendar, len(universes))
	for i, u := range universes {
		days, err := p.DaysWithin(u.Date, g.Lookback, required)
		if err != nil {
			return err
		}
		order[i], windows[i] = i, days
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(universes[a].Date, universes[b].Date) })
	for len(order) > 0 {
		// Days whose windows join up share a span, which then has bars throughout.
		n := 1
		for n < min(len(order), batchDays) && windows[order[n]][0] <= p.Calendar().NextOpen(universes[order[n-1]].Date) &&
			(len(windows[order[n]]) == g.Lookback || windows[order[n]][0] == windows[order[0]][0]) {
			n++
		}
		s := g.newSpan(p, p.Calendar().Between(windows[order[0]][0], universes[order[n-1]].Date))
		if err := g.evaluateBatch(s, universes, order[:n], newDay, visit); err != nil {
			return err
		}
		order = order[n:]
	}
	return nil
}

func (g *Program) evaluateBatch(s *span, universes []features.Universe, batch []int, newDay func(outputs, stocks int) Day, visit func(int, Day) error) error {
	requests, days := make([]request, len(batch)), make([]Day, len(batch))
	parallel.Do(len(batch), func(k int) { days[k] = newDay(len(g.outputs), len(universes[batch[k]].Symbols)) })
	continuity := s.panel.Continuity(s.days)
	for k, i := range batch {
		u := universes[i]
		d, _ := slices.BinarySearch(s.days, u.Date)
		if err := checkTraded(u, s.bars[d]); err != nil {
			return err
		}
		degraded, err := continuity.Judge(max(0, d+1-g.Lookback), d)
		if err != nil {
			return err
		}
		requests[k] = request{day: d, symbols: u.Symbols, Day: &days[k]}
		days[k].Degraded, days[k].Lacks = append(degraded, g.shortcomings(s, d)...), g.lacks(s, requests[k])
	}
	for _, c := range g.sections {
		s.sections[c.node] = c.evaluate(s, g.needs[c.node].stretches(requests))
	}
	g.final.answer(s, requests)
	for k, i := range batch {
		if err := visit(i, days[k]); err != nil {
			return err
		}
	}
	return nil
}

// Prepare works out the cross-sections that a day will need of the days before it, if the panel has those.
func (g *Program) Prepare(p *panel.Panel, day market.Date) {
	earlier := p.Calendar().UpTo(day-1, 1)
	if len(earlier) == 0 {
		return
	}
	days, err := p.DaysWithin(earlier[0], g.Lookback, 1)
	if err != nil { // the day's own run will report it
		return
	}
	s := g.newSpan(p, days)
	for _, c := range g.sections {
		if c.readsOnlyItsDay() {
			c.evaluate(s, []rolling.Stretch{{From: max(0, len(days)-g.needs[c.node].far), End: len(days)}})
		}
	}
}

func checkTraded(u features.Universe, bars *panel.Bars) error {
	row := 0
	for _, symbol := range u.Symbols {
		if !panel.Seek(bars.Symbols, &row, symbol) {
			return fmt.Errorf("the universe of %s is out of order, or has %s, which has no bar on that day", u.Date, symbol)
		}
		row++
	}
	return nil
}
