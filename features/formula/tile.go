package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
	"github.com/dailyalpha/dailyalpha/market"
)

const lanes = vector.Lanes

// tile is stocks side by side, each as seen from a chosen day. A cell is a day of a lane, at day × lanes + lane.
// Cells outside a lane's life keep what they held: they are computed with the rest, and never used.
type tile struct {
	span    *span
	lives   []rolling.Life
	symbols [lanes]market.Symbol
	listed  [lanes]market.Date

	rows []int32 // for each cell, in the day's bars; any valid one if the stock is suspended
	// A cell's traded prices become adjusted ones as price / traded × adjusted. Unlike a single factor, that maps the
	// close before an ex-dividend day exactly to its pre_close, so an unchanged price stays a tie.
	traded, adjusted []float64
	suspensions      []suspension
}

// suspension is a cell without a bar, and the next bar that its stock has.
type suspension struct{ cell, nextDay, nextRow int }

var divide, multiply = forDays("Div"), forDays("Mul")

func (t *tile) clear() { t.lives, t.suspensions = t.lives[:0], t.suspensions[:0] }

// add gives a stock of a block the next lane. It fills in the days from one on, as seen from the last of its life,
// on which the stock traded.
func (t *tile) add(b *block, k int, symbol market.Symbol, listed market.Date, life rolling.Life, from int) {
	lane, exDays := len(t.lives), b.exDays[k]
	t.lives, t.symbols[lane], t.listed[lane] = append(t.lives, life), symbol, listed
	for len(exDays) > 0 && exDays[len(exDays)-1].day > life.Last {
		exDays = exDays[:len(exDays)-1]
	}
	traded, adjusted, next := 1.0, 1.0, life.Last
	for d := life.Last; d >= from; d-- {
		cell := d*lanes + lane
		if row := b.rows[d][k]; row == suspended {
			t.suspensions = append(t.suspensions, suspension{cell, next, int(b.rows[next][k])})
		} else {
			if last := len(exDays) - 1; last >= 0 && exDays[last].day > d {
				traded, adjusted, exDays = exDays[last].lastClose, exDays[last].preClose/traded*adjusted, exDays[:last]
			}
			t.rows[cell], next = row, d
		}
		t.traded[cell], t.adjusted[cell] = traded, adjusted
	}
}

// read sets a field from one day up to another. A suspended day is one at the last close, with no volume.
// It may use the same cells of spare.
func (t *tile) read(dst, spare []float64, f field, from, end int) {
	if f == daysListedField {
		for cell := from * lanes; cell < end*lanes; cell++ {
			dst[cell] = float64(max(0, t.span.days[cell/lanes]-t.listed[cell%lanes]))
		}
		return
	}
	t.gather(dst, t.span.columns[f], from, end)
	isPrice := f <= vwapField
	if f == vwapField {
		t.gather(spare, t.span.columns[volumeField], from, end)
		divide(cells(dst, from, end), cells(dst, from, end), cells(spare, from, end), nil)
	}
	if f == vwapField || f == amountField {
		t.estimateAmounts(dst, f, from, end)
	}
	for s := range t.suspendedIn(from, end) {
		switch {
		case isPrice:
			dst[s.cell] = t.span.bars[s.nextDay].PreClose[s.nextRow]
		case f == volumeField || f == amountField:
			dst[s.cell] = 0
		default:
			dst[s.cell] = t.span.columns[f][s.nextDay][s.nextRow]
		}
	}
	dst, spare, traded, adjusted := cells(dst, from, end), cells(spare, from, end), cells(t.traded, from, end), cells(t.adjusted, from, end)
	if isPrice {
		divide(dst, dst, traded, nil)
		multiply(dst, dst, adjusted, nil)
	} else if f != amountField {
		divide(spare, traded, adjusted, nil)
		multiply(dst, dst, spare, nil)
	}
}

// readSection sets a finished cross-section from one day up to another.
func (t *tile) readSection(dst []float64, n *node, from, end int) {
	results := t.span.sections[n]
	if n.across.summarise != nil {
		for d := from; d < end; d++ {
			for cell := d * lanes; cell < (d+1)*lanes; cell++ {
				dst[cell] = results[d][0]
			}
		}
		return
	}
	t.gather(dst, results, from, end)
	for s := range t.suspendedIn(from, end) {
		dst[s.cell] = math.NaN()
	}
}

// readFundamental sets a column of fundamentals from one day up to another. It may use spare.
func (t *tile) readFundamental(dst, spare []float64, name string, from, end int) {
	known := spare[:end-from]
	for lane := range t.lives {
		t.span.panel.Fundamental(known, name, t.symbols[lane], t.span.days[from:end])
		for i, value := range known {
			dst[(from+i)*lanes+lane] = value
		}
	}
}

func (t *tile) gather(dst []float64, columns [][]float64, from, end int) {
	vector.Gather(dst[from*lanes:], columns[from:end], t.rows[from*lanes:])
}

// estimateAmounts sets the VWAP or the amount of bars that have no amount.
func (t *tile) estimateAmounts(dst []float64, f field, from, end int) {
	for d := from; d < end; d++ {
		for cell := d * lanes; cell < (d+1)*lanes && t.span.gaps[f][d] > 0; cell++ {
			bars, row := t.span.bars[d], int(t.rows[cell])
			if vwap, exact := bars.VWAP(row); f == vwapField {
				dst[cell] = vwap
			} else if !exact {
				dst[cell] = vwap * bars.Volume[row]
			}
		}
	}
}

func (t *tile) suspendedIn(from, end int) func(yield func(suspension) bool) {
	return func(yield func(suspension) bool) {
		for _, s := range t.suspensions {
			if s.cell >= from*lanes && s.cell < end*lanes && !yield(s) {
				return
			}
		}
	}
}

// cells returns the part of a series from one day up to another.
func cells(series []float64, from, end int) []float64 { return series[from*lanes : end*lanes] }
