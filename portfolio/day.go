package portfolio

import (
	"cmp"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// Day is what is known at a close.
type Day struct {
	// Panel may hold later days too. Only its calendar may be read beyond Date.
	Panel *panel.Panel
	Date  market.Date
	// Symbols are the stocks that may be bought, in order. Each traded on the day, and has a finite score.
	Symbols []market.Symbol
	Scores  []float64
	Account Account
	// KeepUnscored leaves a holding without a score as it is. Otherwise it counts as the worst.
	KeepUnscored bool
}

// TradeDate returns the day on which orders from this close are filled.
func (d Day) TradeDate() market.Date { return d.Panel.Calendar().NextOpen(d.Date) }

// Score returns a stock's score, or -Inf and false.
func (d Day) Score(symbol market.Symbol) (score float64, scored bool) {
	if i, found := slices.BinarySearch(d.Symbols, symbol); found {
		return d.Scores[i], true
	}
	return math.Inf(-1), false
}

// Close returns a stock's close, if it traded on the day.
func (d Day) Close(symbol market.Symbol) (price market.Fen, traded bool) {
	bars := d.Panel.Bars(d.Date)
	row, traded := slices.BinarySearch(bars.Symbols, symbol)
	if !traded {
		return 0, false
	}
	return market.ToFen(bars.Close[row]), true
}

// AtLimit reports whether a stock closed at its upper or its lower limit.
func (d Day) AtLimit(symbol market.Symbol) (up, down bool) {
	bars := d.Panel.Bars(d.Date)
	row, traded := slices.BinarySearch(bars.Symbols, symbol)
	if !traded {
		return false, false
	}
	price, limits := market.ToFen(bars.Close[row]), LimitsOf(d.Panel, d.Date, row)
	return price >= limits.Up, price <= limits.Down
}

// Flag says why a holding was not the strategy's to change.
type Flag string

// The flags.
const (
	Suspended   Flag = "suspended"    // it did not trade on the day
	Unscored    Flag = "unscored"     // it has no score, and KeepUnscored is set
	NotSellable Flag = "not_sellable" // the sale was cut to the sellable shares
)

// Fixed returns why a holding must stay as it is, or "". Decide enforces it; a strategy plans around it.
func (d Day) Fixed(h Holding) Flag {
	if _, traded := d.Close(h.Symbol); !traded {
		return Suspended
	}
	if _, scored := d.Score(h.Symbol); !scored && d.KeepUnscored {
		return Unscored
	}
	return ""
}

// byRank orders stocks from the best score down. Ties go to the lower symbol.
func (d Day) byRank(a, b market.Symbol) int {
	first, _ := d.Score(a)
	second, _ := d.Score(b)
	return cmp.Or(cmp.Compare(second, first), cmp.Compare(a, b))
}

// best returns the n stocks with the highest scores, as byRank orders them.
func (d Day) best(n int) []market.Symbol {
	var top []int
	for i, score := range d.Scores {
		if len(top) == n && score <= d.Scores[top[n-1]] {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, i, func(a, b int) int { return cmp.Or(cmp.Compare(d.Scores[b], d.Scores[a]), a-b) })
		top = slices.Insert(top[:min(len(top), n-1)], at, i)
	}
	symbols := make([]market.Symbol, len(top))
	for rank, i := range top {
		symbols[rank] = d.Symbols[i]
	}
	return symbols
}

// worstFirst returns the holdings that can be sold out, from the lowest score up.
func (d Day) worstFirst() []Holding {
	free := slices.DeleteFunc(slices.Clone(d.Account.Holdings), func(h Holding) bool { return d.Fixed(h) != "" || h.Sellable < h.Shares })
	slices.SortFunc(free, func(a, b Holding) int { return d.byRank(b.Symbol, a.Symbol) })
	return free
}
