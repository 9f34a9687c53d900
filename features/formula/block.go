package formula

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// blockStocks is how many neighbouring stocks a worker takes at a time; their bars share cache lines.
const blockStocks = 64

// suspended stands for the row of a stock that has no bar.
const suspended = -1

// block finds some neighbouring stocks' bars in a span.
type block struct {
	span *span
	rows [][blockStocks]int32 // for each day, in its bars
	// exDays are, for each stock and in order, the bars whose pre_close is not the close before.
	exDays [blockStocks][]exDay
}

type exDay struct {
	day                 int
	lastClose, preClose float64
}

// load finds the bars of stocks, which are in order, from one day to another.
func (b *block) load(symbols []market.Symbol, from, to int) {
	var closes [blockStocks]float64
	var traded [blockStocks]bool
	for k := range b.exDays {
		b.exDays[k] = b.exDays[k][:0]
	}
	start, _ := slices.BinarySearch(b.span.bars[from].Symbols, symbols[0])
	for d := from; d <= to; d++ {
		bars, rows := b.span.bars[d], &b.rows[d]
		all := bars.Symbols
		// The first stock's row is near that of the day before.
		for start = min(start, len(all)); start > 0 && all[start-1] >= symbols[0]; {
			start--
		}
		panel.Seek(all, &start, symbols[0])
		row, dayCloses, preCloses := start, bars.Close[:len(all)], bars.PreClose[:len(all)]
		for k, symbol := range symbols {
			for row < len(all) && all[row] < symbol {
				row++
			}
			if row >= len(all) || all[row] != symbol {
				rows[k] = suspended
				continue
			}
			if preCloses[row] != closes[k] && traded[k] {
				b.exDays[k] = append(b.exDays[k], exDay{d, closes[k], preCloses[row]})
			}
			rows[k], closes[k], traded[k] = int32(row), dayCloses[row], true
			row++
		}
	}
}

// nextExDay returns a stock's first ex-dividend day after a day, up to which the past looks the same.
func (b *block) nextExDay(k, after int) int {
	for _, ex := range b.exDays[k] {
		if ex.day > after {
			return ex.day
		}
	}
	return len(b.rows)
}
