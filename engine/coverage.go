package engine

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// coverage compares a day's bars with the stocks that are expected to have one.
type coverage struct {
	present  int
	missing  []market.Symbol
	promised int // of the missing, those that are known to trade and not merely absent
	folded   int // bars that were summed from minute bars
	// unfinished says that stocks with a bar summed from minutes still lack their closing minute.
	unfinished bool
	// The feed's end-of-day marker, if it sent one.
	marked       bool
	sent, marker int
}

// coverageOf expects yesterday's traders, those that daily_status lists, and those seen trading;
// but none that daily_status says are suspended, nor those that are excused.
func coverageOf(p *panel.Panel, day market.Date, seen []market.Symbol, excused []int64) coverage {
	today := p.Bars(day).Symbols
	status := p.Day(dataset.DailyStatus, day)
	listed, suspended := status.Ints("symbol"), status.Ints("suspended")
	var yesterday, expected []market.Symbol
	if before := p.Calendar().UpTo(day-1, 1); len(before) == 1 {
		yesterday = p.Bars(before[0]).Symbols
	}
	for _, symbols := range [][]market.Symbol{dataset.Convert[market.Symbol](listed), seen, yesterday} {
		expected = append(expected, panel.AbsentFrom(today, symbols)...)
	}
	slices.Sort(expected)
	c := coverage{present: len(today)}
	for _, symbol := range slices.Compact(expected) {
		row, hasStatus := panel.Find(listed, symbol)
		_, isSeen := slices.BinarySearch(seen, symbol)
		if _, isExcused := panel.Find(excused, symbol); isExcused || !isSeen && hasStatus && suspended[row] == 1 {
			continue
		}
		c.missing = append(c.missing, symbol)
		if hasStatus && suspended[row] == 0 {
			c.promised++
		}
	}
	return c
}

func finalCoverage(p *panel.Panel, day market.Date) coverage {
	// A record without volume says that its stock did not trade.
	records := p.Day(dataset.DailyBars, day)
	c := coverageOf(p, day, nil, records.Ints("symbol"))
	if marker := p.Day(dataset.EndOfDay, day); marker.Len() == 1 {
		c.marked, c.sent, c.marker = true, records.Len(), int(marker.Ints("bars")[0])
	}
	for _, revision := range p.Bars(day).Revisions {
		if revision == dataset.FoldedRevision {
			c.folded++
		}
	}
	return c
}

// lacksPromisedBars reports whether a day is without bars that its marker counts, or that daily_status promises for
// one of some stocks. A window would take those stocks for suspended, and lose the day's move.
func lacksPromisedBars(p *panel.Panel, day market.Date, stocks []market.Symbol) bool {
	records, status := p.Day(dataset.DailyBars, day).Ints("symbol"), p.Day(dataset.DailyStatus, day)
	if marker := p.Day(dataset.EndOfDay, day); marker.Len() == 1 && int(marker.Ints("bars")[0]) > len(records) {
		return true
	}
	suspended, cursor := status.Ints("suspended"), 0
	for row, symbol := range status.Ints("symbol") {
		if suspended[row] != 0 || panel.Seek(records, &cursor, symbol) {
			continue
		}
		if _, matters := slices.BinarySearch(stocks, market.Symbol(symbol)); matters {
			return true
		}
	}
	return false
}

func (c coverage) share() float64 {
	return float64(c.present) / float64(max(1, c.present+len(c.missing)))
}

func (c coverage) markerMet() bool { return c.marked && c.sent >= c.marker }

// complete reports whether nothing more is expected. A marker knows of new listings, so it overrules the count.
func (c coverage) complete() bool {
	return c.markerMet() || !c.marked && !c.unfinished && len(c.missing) == 0
}

func (c coverage) tooLow(least float64) bool { return c.share() < least && !c.markerMet() }

func (c coverage) degradations(least float64) []run.Degradation {
	var all []run.Degradation
	add := func(applies bool, reason run.Reason, format string, args ...any) {
		if applies {
			all = append(all, run.Degradation{Reason: reason, Detail: fmt.Sprintf(format, args...)})
		}
	}
	add(c.tooLow(least), run.LowCoverage, "%d of %d expected stocks have a bar", c.present, c.present+len(c.missing))
	add(c.promised > 0, run.MissingBars, "%d stocks that trade have no bar, or no pre_close", c.promised)
	add(c.marked && !c.markerMet(), run.MissingBars, "the feed sent %d bars and %d arrived", c.marker, c.sent)
	add(c.folded > 0, run.FromMinuteBars, "%d bars are sums of minute bars", c.folded)
	return all
}
