package panel

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// DaysWithin returns the trading days that end on a day: lookback of them, or all since the history began if
// those are at least required. A trading day without bars among them is an error.
func (p *Panel) DaysWithin(end market.Date, lookback, required int) (market.Calendar, error) {
	days := p.calendar.UpTo(end, lookback)
	hasBars := func(day market.Date) bool { return len(p.Bars(day).Symbols) > 0 }
	n := len(days)
	if first := slices.IndexFunc(days, hasBars); first > 0 && !slices.ContainsFunc(p.calendar.Between(days[0]-QuorumDays, days[0]), hasBars) {
		n -= first
	}
	return p.Days(end, max(n, required))
}

// Continuity counts, for consecutive trading days, the stocks whose pre_close is not their last close.
type Continuity struct {
	days market.Calendar
	// links is by day, and then by the number of days for which the stocks had been absent.
	links [][shortAbsence + 1]links
}

// Continuity compares each stock's bar on each of the days with its last, if that is among them and recent.
func (p *Panel) Continuity(days market.Calendar) Continuity {
	c := Continuity{days: days, links: make([][shortAbsence + 1]links, len(days))}
	for d, day := range days {
		var earlier []*Bars
		for absent := range min(d, shortAbsence+1) {
			earlier = append(earlier, p.Bars(days[d-1-absent]))
		}
		var cursors [shortAbsence + 1]int
		bars := p.Bars(day)
		for row, symbol := range bars.Symbols {
			for absent, before := range earlier {
				if Seek(before.Symbols, &cursors[absent], symbol) {
					c.links[d][absent].add(breaksChain(bars.PreClose[row], before.Close[cursors[absent]]))
					break
				}
			}
		}
	}
	return c
}

// Judge says, as Window does, whether bars seem to be missing between two of the days, given by their indices.
func (c Continuity) Judge(first, last int) ([]run.Degradation, error) {
	w := Window{Days: c.days[first : last+1]}
	chained, returned := make([]links, len(w.Days)), make([]links, len(w.Days))
	for d := range w.Days {
		for absent, counted := range c.links[first+d][:min(d, shortAbsence+1)] { // none that start outside
			if chained[d] = chained[d].plus(counted); absent > 0 {
				returned[d] = returned[d].plus(counted)
			}
		}
	}
	err := w.judgeBreaks(chained, returned)
	return w.Degraded, err
}

// Seek moves a cursor forwards through sorted symbols to the first that is not below the one wanted, and reports
// whether it is that one.
func Seek[S ~int64 | ~uint32 | ~int32](symbols []S, cursor *int, wanted S) bool {
	i := *cursor
	for i < len(symbols) && symbols[i] < wanted {
		i++
	}
	*cursor = i
	return i < len(symbols) && symbols[i] == wanted
}

// AbsentFrom returns the symbols that a list lacks. Both are in order.
func AbsentFrom[S ~int64 | ~uint32 | ~int32](list, symbols []S) []S {
	var absent []S
	cursor := 0
	for _, symbol := range symbols {
		if !Seek(list, &cursor, symbol) {
			absent = append(absent, symbol)
		}
	}
	return absent
}
