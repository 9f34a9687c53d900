package portfolio

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// LimitsOf returns the price limits for a row of a day's bars: those of daily_status, else those of the rules.
// An ST stock's bar that goes beyond its limits had the board's, as in the weeks before a delisting.
// One that goes beyond those had none, as on a listing's first day.
func LimitsOf(p *panel.Panel, day market.Date, row int) market.Limits {
	bars := p.Bars(day)
	symbol, preClose := bars.Symbols[row], market.ToFen(bars.PreClose[row])
	high, low := market.ToFen(bars.High[row]), market.ToFen(bars.Low[row])
	limits := market.LimitsOn(symbol, day, preClose, true)
	st, flagged := p.BarST(day, bars, row)
	if !flagged && high == low { // a whole day at an ST stock's limit gives it away
		st = high == limits.Up || low == limits.Down
	}
	if !st || high > limits.Up || low < limits.Down {
		limits = market.LimitsOn(symbol, day, preClose, false)
	}
	if high > limits.Up || low < limits.Down {
		limits = market.Limits{Up: math.MaxInt64}
	}
	status := p.Day(dataset.DailyStatus, day)
	if i, found := panel.Find(status.Ints("symbol"), symbol); found {
		if up := status.Numbers("limit_up")[i]; up > 0 {
			limits.Up = market.ToFen(min(up, math.MaxInt32))
		}
		if down := status.Numbers("limit_down")[i]; down > 0 {
			limits.Down = market.ToFen(down)
		}
	}
	return limits
}
