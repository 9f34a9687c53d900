package formula

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// suspended stands for the row of a stock that has no bar.
const suspended = -1

// stock finds one stock's bars in a span. Stocks must come in symbol order.
type stock struct {
	span *span

	symbol   market.Symbol
	listed   market.Date
	listedOn int   // the first day that is not before it
	bars     []bar // for each day
}

type bar struct {
	cursor, row     int // in the day's bars
	close, preClose float64
}

// skipTo prepares some days for a symbol that may be far ahead of the last.
func (s *stock) skipTo(symbol market.Symbol, from, to int) {
	for d := from; d <= to; d++ {
		s.bars[d].cursor, _ = slices.BinarySearch(s.span.bars[d].Symbols, symbol)
	}
}

// load finds a stock's bars on some days.
func (s *stock) load(symbol market.Symbol, from, to int) {
	s.symbol = symbol
	s.listed, _ = s.span.panel.Listing(symbol, s.span.days[to])
	s.listedOn, _ = slices.BinarySearch(s.span.days, s.listed)
	for d, bars := range s.span.bars[from : to+1] {
		b := &s.bars[from+d]
		if b.row = suspended; panel.Seek(bars.Symbols, &b.cursor, symbol) {
			row := b.cursor
			b.cursor, b.row, b.close, b.preClose = row+1, row, bars.Close[row], bars.PreClose[row]
		}
	}
}

// sharesHistory reports whether the past looks the same from two days on which the stock traded.
func (s *stock) sharesHistory(earlier, later int) bool {
	if earlier < s.listedOn {
		return false
	}
	last := s.bars[earlier].close
	for _, b := range s.bars[earlier+1 : later+1] {
		if b.row != suspended {
			if b.preClose != last {
				return false
			}
			last = b.close
		}
	}
	return true
}
