package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// bars are daily or minute bars as a file gave them, with their aids.
type bars struct {
	*dataset.Table
	when, symbols                                    []int64
	open, high, low, close, preClose, volume, amount []float64
}

func newBars(t *dataset.Table) bars {
	return bars{
		t, t.Columns[0].Ints, t.Ints("symbol"),
		t.Numbers("open"), t.Numbers("high"), t.Numbers("low"), t.Numbers("close"), t.Numbers("pre_close"), t.Numbers("volume"), t.Numbers("amount"),
	}
}

// aid returns an empty column if the file lacks it.
func (b bars) aid(name string) *dataset.Column { return cmp.Or(b.Column(name), &dataset.Column{}) }

// traded reports whether a row is a bar of an A-share with a volume and a price. Only those are worked on and judged.
func (b bars) traded(row int) bool {
	return b.volume[row] > 0 && b.close[row] > 0 && b.when[row] != dataset.Null && market.Symbol(b.symbols[row]).IsAShare()
}

// previous returns, for each traded bar, the row of the same stock's latest earlier one, or −1.
func (b bars) previous() []int {
	order, before := make([]int, 0, b.Len()), make([]int, b.Len())
	for row := range before {
		if before[row] = -1; b.traded(row) {
			order = append(order, row)
		}
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(b.symbols[i], b.symbols[j]), cmp.Compare(b.when[i], b.when[j]), i-j)
	})
	for i := 1; i < len(order); i++ {
		switch row, last := order[i], order[i-1]; {
		case b.symbols[row] != b.symbols[last]:
		case b.when[row] == b.when[last]:
			before[row] = before[last]
		default:
			before[row] = last
		}
	}
	return before
}

// completeBars works out what a vendor leaves out, and refuses bars whose prices are not as traded.
func (s *source) completeBars(b bars) error {
	if err := s.declaredAdjusted(b); err != nil {
		return err
	}
	b.fillSuspensions()
	s.checkPrices(b)
	if s.Schema == dataset.MinuteBars {
		s.fillOpens(b)
		return nil
	}
	s.derivePreClose(b)
	b.deriveShares()
	st, last, marked := b.Ints("st"), "", false
	for row, name := range b.aid("name").Texts {
		if name != last {
			last, marked = name, panel.IsSTName(name)
		}
		if name != "" {
			st[row] = dataset.FlagOf(marked)
		}
	}
	return nil
}

func (s *source) declaredAdjusted(b bars) error {
	for row, flag := range b.aid("adjust_flag").Numbers {
		if flag == 1 || flag == 2 {
			return s.adjusted(fmt.Sprintf("line %d has adjustflag %v", s.lines[row], flag))
		}
	}
	for row, factor := range b.aid("applied_factor").Numbers {
		if math.Abs(factor-1) > 1e-9 {
			return s.adjusted(fmt.Sprintf("line %d has the factor %.4g, and adjusted prices rounded to 0.01 cannot be turned back", s.lines[row], factor))
		}
	}
	return nil
}

// fillSuspensions gives a day without trades the volume 0, and stands any price in for those that it lacks.
func (b bars) fillSuspensions() {
	suspended, trading := b.aid("suspended").Ints, b.aid("trading").Ints
	for row, volume := range b.volume {
		if math.IsNaN(volume) && (suspended != nil && suspended[row] == 1 || trading != nil && trading[row] == 0) {
			b.volume[row] = 0
		}
		if b.volume[row] != 0 {
			continue
		}
		filler, unpriced := 0.0, [][]float64{b.open, b.high, b.low, b.close}
		if b.Schema == dataset.DailyBars {
			unpriced = append(unpriced, b.preClose)
		}
		if b.close[row] > 0 {
			filler = b.close[row]
		}
		for _, prices := range unpriced {
			if math.IsNaN(prices[row]) {
				prices[row] = filler
			}
		}
	}
}

// onTick returns the multiple of 0.01 that a price stands for, even after it has been through a float32.
func onTick(price float64) (tick float64, on bool) {
	tick = math.RoundToEven(price*100) / 100
	return tick, math.Abs(price-tick) <= 1.3e-7*math.Abs(price)
}

// checkPrices refuses each bar that is off the exchanges' grid, and counts the signs of adjusted prices.
func (s *source) checkPrices(b bars) {
	names, columns := [...]string{"open", "high", "low", "close"}, [...][]float64{b.open, b.high, b.low, b.close}
	for row := range b.volume {
		if !b.traded(row) {
			continue
		}
		off := -1
		for i, prices := range &columns {
			if tick, on := onTick(prices[row]); on {
				prices[row] = tick
			} else if prices[row] > 0 {
				off = i
			}
		}
		if tick, on := onTick(b.preClose[row]); on {
			b.preClose[row] = tick
		}
		s.whole.traded++
		if off >= 0 {
			s.whole.offGrid.add(s.lines[row])
			s.rows.refuse(row, dataset.Refuse(dataset.ImpossiblePrice, "%s %v is not a multiple of 0.01, as prices as traded are", names[off], columns[off][row]))
		}
		if math.IsNaN(b.amount[row]) && s.rows.unreadable[row] == nil {
			s.whole.noAmount.add(s.lines[row])
		} else if s.Schema == dataset.DailyBars && isOutside(b.amount[row], b.volume[row], b.low[row], b.high[row]) {
			s.whole.outside.add(s.lines[row])
		}
	}
}

// fillOpens replaces the opens of 0 that AKShare gives for minutes of earlier days.
func (s *source) fillOpens(b bars) {
	if !slices.Contains(b.open, 0) {
		return
	}
	for row, last := range b.previous() {
		if b.open[row] != 0 || !b.traded(row) || !(b.low[row] <= b.close[row] && b.close[row] <= b.high[row] && b.low[row] > 0) {
			continue
		}
		if b.open[row] = b.close[row]; last >= 0 && b.Date(last) == b.Date(row) && s.rows.unreadable[last] == nil {
			b.open[row] = b.close[last]
		}
		b.high[row], b.low[row] = max(b.high[row], b.open[row]), min(b.low[row], b.open[row])
		s.note(s.lines[row], "an open of 0 became the previous bar's close, or the day's first bar's own, and high and low were made to include it")
	}
}

func (b bars) deriveShares() {
	divide := func(field string, values, by []float64) {
		shares := b.Numbers(field)
		for row := range min(len(values), len(by)) {
			if values[row] > 0 && by[row] > 0 {
				shares[row] = math.Round(values[row] / by[row])
			}
		}
	}
	divide("float_shares", b.aid("float_cap").Numbers, b.close)
	divide("float_shares", b.volume, b.aid("turnover").Numbers)
	divide("total_shares", b.aid("total_cap").Numbers, b.close)
}
