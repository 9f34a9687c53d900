package panel

import (
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// BarST is ST for a row of a day's bars, whose own flag wins.
func (p *Panel) BarST(day market.Date, bars *Bars, row int) (st, known bool) {
	if flag := bars.ST[row]; flag != dataset.Null {
		return flag == 1, true
	}
	return p.ST(bars.Symbols[row], day)
}
