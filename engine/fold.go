package engine

import (
	"maps"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// dayBar is a stock's day so far.
type dayBar struct {
	symbol                                          int64
	open, high, low, last, preClose, volume, amount float64
}

// foldMinutes sums a day's minute bars, in order of time, up to a bar's end. It returns the stocks that have traded,
// in symbol order. Their pre_close is daily_status's, or else the first that a minute bar gives, or NaN.
func foldMinutes(p *panel.Panel, day market.Date, until int64) []*dayBar {
	bySymbol := map[int64]*dayBar{}
	var current, previous []*dayBar
	var symbols []int64 // those of current
	for _, minute := range p.Minutes(day) {
		if endOf(minute) > until {
			break
		}
		if next := minute.Ints("symbol"); !slices.Equal(next, symbols) {
			current, previous, symbols = align(previous[:0], next, current, bySymbol), current, next
		}
		addMinute(current, minute)
	}
	status := p.Day(dataset.DailyStatus, day)
	listed, preCloses := status.Ints("symbol"), status.Numbers("pre_close")
	var traded []*dayBar
	for _, symbol := range slices.Sorted(maps.Keys(bySymbol)) {
		bar := bySymbol[symbol]
		if row, found := slices.BinarySearch(listed, symbol); found && preCloses[row] > 0 {
			bar.preClose = preCloses[row]
		}
		if bar.volume > 0 {
			traded = append(traded, bar)
		}
	}
	return traded
}

// align appends each symbol's bar to dst. Successive minutes list nearly the same stocks, so walking the last
// minute's list spares almost every look-up.
func align(dst []*dayBar, symbols []int64, last []*dayBar, bySymbol map[int64]*dayBar) []*dayBar {
	for _, symbol := range symbols {
		for len(last) > 0 && last[0].symbol < symbol {
			last = last[1:]
		}
		if len(last) > 0 && last[0].symbol == symbol {
			dst = append(dst, last[0])
			continue
		}
		if bySymbol[symbol] == nil {
			bySymbol[symbol] = &dayBar{symbol: symbol, low: math.Inf(1), preClose: math.NaN()}
		}
		dst = append(dst, bySymbol[symbol])
	}
	return dst
}

func addMinute(bars []*dayBar, minute *dataset.Table) {
	open, high, low, last := minute.Numbers("open"), minute.Numbers("high"), minute.Numbers("low"), minute.Numbers("close")
	volume, amount, preClose := minute.Numbers("volume"), minute.Numbers("amount"), minute.Numbers("pre_close")
	for row, bar := range bars {
		if math.IsNaN(bar.preClose) && preClose[row] > 0 {
			bar.preClose = preClose[row]
		}
		if volume[row] == 0 {
			continue
		}
		if bar.volume == 0 {
			bar.open = open[row]
		}
		bar.high, bar.low, bar.last = max(bar.high, high[row]), min(bar.low, low[row]), last[row]
		bar.volume += volume[row]
		bar.amount += amount[row]
	}
}

// barTable returns daily bars of the stocks that have a pre_close: without one a dividend would look like a fall.
// Volume and amount are divided by the share of the day that they stand for.
func barTable(day market.Date, bars []*dayBar, shareOfDay float64) *dataset.Table {
	t := dataset.NewTable(dataset.DailyBars)
	for _, bar := range bars {
		if bar.preClose > 0 {
			t.Append(day, bar.symbol, bar.open, bar.high, bar.low, bar.last, bar.preClose,
				bar.volume/shareOfDay, dataset.Canonical(bar.amount/shareOfDay))
		}
	}
	return t
}

// FoldDay returns a day's minute bars as daily bars, at a revision that any official bar replaces.
// There are none until the closing minute is in, since a part of a day must not be stored as the whole.
func FoldDay(p *panel.Panel, day market.Date) *dataset.Table {
	if !hasClosed(p, day) {
		return dataset.NewTable(dataset.DailyBars)
	}
	t := barTable(day, foldMinutes(p, day, day.Close().Unix()), 1)
	t.Column(dataset.Revision).Ints = slices.Repeat([]int64{dataset.FoldedRevision}, t.Len())
	return t
}

// tradedMinutes returns the minutes of a day for which a quorum of stocks has a bar, which one stray bar is not.
func tradedMinutes(p *panel.Panel, day market.Date) []*dataset.Table {
	quorum := p.Quorum(day)
	return slices.DeleteFunc(p.Minutes(day), func(minute *dataset.Table) bool { return minute.Len() < quorum })
}

func hasClosed(p *panel.Panel, day market.Date) bool {
	minutes := tradedMinutes(p, day)
	return len(minutes) > 0 && endOf(minutes[len(minutes)-1]) == day.Close().Unix()
}

func endOf(minute *dataset.Table) int64 { return minute.Ints("time")[0] }
