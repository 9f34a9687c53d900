package panel

import (
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Continuity counts, for consecutive trading days, the stocks whose pre_close is not their last close.
type Continuity struct {
	days  market.Calendar
	links []*dayLinks
}

// dayLinks compares a day's bars with those of the days before it.
type dayLinks struct {
	earlier   [shortAbsence + 1]uint64 // the digests of those, latest first
	byAbsence [shortAbsence + 1]links  // by the number of days for which the stocks had been absent
}

// Continuity compares each stock's bar on each of the days with its last, if that is recent.
func (p *Panel) Continuity(days market.Calendar) Continuity {
	c := Continuity{days: days, links: make([]*dayLinks, len(days))}
	parallel.Do(len(days), func(d int) { c.links[d] = p.linksOf(days[d]) })
	return c
}

// linksOf counts again only if one of the days has changed.
func (p *Panel) linksOf(day market.Date) *dayLinks {
	bars, counted := p.Bars(day), new(dayLinks)
	dates := p.calendar.UpTo(day-1, len(counted.earlier))
	earlier := make([]*Bars, len(dates))
	for absent := range earlier {
		earlier[absent] = p.Bars(dates[len(dates)-1-absent])
		counted.earlier[absent] = earlier[absent].digest
	}
	if last := bars.links.Load(); last != nil && last.earlier == counted.earlier {
		return last
	}
	var cursors [shortAbsence + 1]int
	for row, symbol := range bars.Symbols {
		for absent, before := range earlier {
			if Seek(before.Symbols, &cursors[absent], symbol) {
				counted.byAbsence[absent].add(breaksChain(bars.PreClose[row], before.Close[cursors[absent]]))
				break
			}
		}
	}
	bars.links.Store(counted)
	return counted
}

// Judge says, as Window does, whether bars seem to be missing between two of the days, given by their indices.
func (c Continuity) Judge(first, last int) ([]run.Degradation, error) {
	w := Window{Days: c.days[first : last+1]}
	chained, returned := make([]links, len(w.Days)), make([]links, len(w.Days))
	for d := range w.Days {
		for absent, counted := range c.links[first+d].byAbsence[:min(d, shortAbsence+1)] { // none that start outside
			if chained[d] = chained[d].plus(counted); absent > 0 {
				returned[d] = returned[d].plus(counted)
			}
		}
	}
	err := w.judgeBreaks(chained, returned)
	return w.Degraded, err
}
