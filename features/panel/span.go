package panel

import (
	"math"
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

// Continuity counts, for consecutive trading days, the stocks whose pre_close is not their close of the day before.
type Continuity struct {
	days          market.Calendar
	links, breaks []int
}

// Continuity compares each of the days with the one before it, over all stocks that traded on both.
func (p *Panel) Continuity(days market.Calendar) Continuity {
	c := Continuity{days: days, links: make([]int, len(days)), breaks: make([]int, len(days))}
	for d := 1; d < len(days); d++ {
		before, bars, i := p.Bars(days[d-1]), p.Bars(days[d]), 0
		for row, symbol := range bars.Symbols {
			if !Seek(before.Symbols, &i, symbol) {
				continue
			}
			c.links[d]++
			if math.Abs(bars.PreClose[row]-before.Close[i]) > halfATick {
				c.breaks[d]++
			}
		}
	}
	return c
}

// Judge says, as Window does, whether bars seem to be missing between two of the days, given by their indices.
func (c Continuity) Judge(first, last int) ([]run.Degradation, error) {
	w := Window{Days: c.days[first : last+1]}
	breaks := slices.Clone(c.breaks[first : last+1])
	breaks[0] = 0 // it compares with a day outside
	err := w.judgeBreaks(c.links[first:last+1], breaks)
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
