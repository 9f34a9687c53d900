package panel

import (
	"math"
	"sync/atomic"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Bars are the stocks that traded on a day, in symbol order, with prices as traded.
type Bars struct {
	Symbols                                          []market.Symbol
	Open, High, Low, Close, PreClose, Volume, Amount []float64
	TotalShares                                      []float64
	ST, Revisions                                    []int64
	digest                                           uint64
	links                                            atomic.Pointer[dayLinks]
}

var noBars = &Bars{}

// newBars leaves out bars without volume: a suspension is the same whether the vendor sends one or not.
func newBars(t *dataset.Table) *Bars {
	volume := t.Numbers("volume")
	t = t.Filter(func(row int) bool { return volume[row] > 0 })
	return &Bars{
		Symbols: dataset.Convert[market.Symbol](t.Ints("symbol")),
		Open:    t.Numbers("open"), High: t.Numbers("high"), Low: t.Numbers("low"), Close: t.Numbers("close"),
		PreClose: t.Numbers("pre_close"), Volume: t.Numbers("volume"), Amount: t.Numbers("amount"),
		TotalShares: t.Numbers("total_shares"), ST: t.Ints("st"), Revisions: t.Ints(dataset.Revision),
		digest: digestOf(t),
	}
}

// Bars returns the day's bars, which may be none.
func (p *Panel) Bars(day market.Date) *Bars {
	if bars := p.bars[day]; bars != nil {
		return bars
	}
	return noBars
}

// VWAP returns amount / volume, or without an amount the mean of high, low and close.
func (b *Bars) VWAP(row int) (price float64, exact bool) {
	if math.IsNaN(b.Amount[row]) {
		return (b.High[row] + b.Low[row] + b.Close[row]) / 3, false
	}
	return b.Amount[row] / b.Volume[row], true
}
