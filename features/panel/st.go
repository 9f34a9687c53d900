package panel

import (
	"regexp"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// stMark leads a name, after any other marks: ST, *ST, S*ST, XD*ST. Some vendors write it in full width.
var stMark = regexp.MustCompile(`(?i)^[SGXDRN*＊ ]*(ST|ＳＴ)`)

// IsSTName reports whether a stock's name marks it as under special treatment.
func IsSTName(name string) bool { return stMark.MatchString(name) }

// ST returns whether a stock is under special treatment on a day, by the day's status or else by its name.
func (p *Panel) ST(symbol market.Symbol, day market.Date) (st, known bool) {
	if status := p.flows[dataset.DailyStatus][int64(day)]; status != nil {
		if row, found := Find(status.Ints("symbol"), symbol); found && status.Ints("st")[row] != dataset.Null {
			return status.Ints("st")[row] == 1, true
		}
	}
	name := p.textAsOf(dataset.Names, "name", symbol, day)
	return IsSTName(name), name != ""
}

// BarST is ST for a row of a day's bars, whose own flag wins.
func (p *Panel) BarST(day market.Date, bars *Bars, row int) (st, known bool) {
	if flag := bars.ST[row]; flag != dataset.Null {
		return flag == 1, true
	}
	return p.ST(bars.Symbols[row], day)
}
