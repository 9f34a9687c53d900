package formula

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// suspended stands for the row of a stock that has no bar.
const suspended = -1

// stock reads one stock's bars out of a span, as seen from a chosen day.
type stock struct {
	span    *span
	cursors []int // into each day's bars

	symbol   market.Symbol
	listed   market.Date
	listedOn int   // the first day that is not before it
	rows     []int // in each day's bars
	scales   []scale
}

// scale turns a day's traded prices into adjusted ones, as price / traded × adjusted. Unlike a single factor, that
// maps the close before an ex-dividend day exactly to its pre_close, so an unchanged price stays a tie.
type scale struct {
	traded, adjusted float64
	bar              int // the day whose bar is read: for a suspended day, the next on which the stock traded
}

func (s scale) price(traded float64) float64  { return traded / s.traded * s.adjusted }
func (s scale) shares(traded float64) float64 { return traded * (s.traded / s.adjusted) }

func newStock(s *span) stock {
	n := len(s.days)
	return stock{span: s, cursors: make([]int, n), rows: make([]int, n), scales: make([]scale, n)}
}

// load finds a stock's bars on some days. Stocks must come in symbol order.
func (s *stock) load(symbol market.Symbol, from, to int) {
	s.symbol = symbol
	s.listed, _ = s.span.panel.Listing(symbol, s.span.days[to])
	s.listedOn, _ = slices.BinarySearch(s.span.days, s.listed)
	for d := from; d <= to; d++ {
		if s.rows[d] = suspended; panel.Seek(s.span.bars[d].Symbols, &s.cursors[d], symbol) {
			s.rows[d] = s.cursors[d]
		}
	}
}

// sharesHistory reports whether the past looks the same from two days on which the stock traded.
func (s *stock) sharesHistory(earlier, later int) bool {
	if earlier < s.listedOn {
		return false
	}
	last := s.span.bars[earlier].Close[s.rows[earlier]]
	for d := earlier + 1; d <= later; d++ {
		if bars, row := s.span.bars[d], s.rows[d]; row != suspended {
			if bars.PreClose[row] != last {
				return false
			}
			last = bars.Close[row]
		}
	}
	return true
}

// adjust sets the scales of some days as seen from the last of them, on which the stock traded.
func (s *stock) adjust(from, to int) {
	current := scale{1, 1, to}
	s.scales[to] = current
	preClose := s.span.bars[to].PreClose[s.rows[to]]
	for d := to - 1; d >= from; d-- {
		if bars, row := s.span.bars[d], s.rows[d]; row != suspended {
			if last := bars.Close[row]; last != preClose {
				current.traded, current.adjusted = last, current.price(preClose)
			}
			current.bar, preClose = d, bars.PreClose[row]
		}
		s.scales[d] = current
	}
}

// read fills dst with a field from a day on. A suspended day is one at the last close, with no volume.
func (s *stock) read(dst []float64, f field, from int) {
	if f == daysListedField {
		for i := range dst {
			dst[i] = float64(max(0, s.span.days[from+i]-s.listed))
		}
		return
	}
	columns := s.span.columns[f]
	for i, scale := range s.scales[from:][:len(dst)] {
		row, traded := s.rows[scale.bar], scale.bar == from+i
		switch {
		case f == floatSharesField || f == totalSharesField:
			dst[i] = scale.shares(columns[scale.bar][row])
		case !traded && (f == volumeField || f == amountField):
			dst[i] = 0
		case !traded:
			dst[i] = scale.price(s.span.bars[scale.bar].PreClose[row])
		case f == volumeField:
			dst[i] = scale.shares(columns[scale.bar][row])
		case f == vwapField || f == amountField:
			bars := s.span.bars[scale.bar]
			vwap, _ := bars.VWAP(row)
			if dst[i] = bars.Amount[row]; f == vwapField {
				dst[i] = scale.price(vwap)
			} else if math.IsNaN(dst[i]) {
				dst[i] = vwap * bars.Volume[row]
			}
		default:
			dst[i] = scale.price(columns[scale.bar][row])
		}
	}
}
