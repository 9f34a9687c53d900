package engine

import (
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// carriedDays is how many trading days back a preview looks for a stock's last official bar.
const carriedDays = 29

// AtMinute returns the view of a preview: the day's minute bars up to a bar's end stand in for its daily bars.
func AtMinute(p *panel.Panel, end time.Time) View {
	day := market.DateOf(end)
	minutes, _ := market.MinutesTraded(end.Unix())
	traded := foldMinutes(p, day, end.Unix())
	bars := barTable(day, traded, market.UsualVolumeShare(minutes))
	carryForward(bars, p, day)
	seen := make([]market.Symbol, len(traded))
	for i, bar := range traded {
		seen[i] = market.Symbol(bar.symbol)
	}
	p = p.WithBars(day, bars).Until(end)
	c := coverageOf(p, day, seen, nil)
	// A stock that has not traded yet owes no bar. One that has, and lacks a pre_close, does.
	c.promised = len(traded) - bars.Len()
	return View{Panel: p, Date: day, Kind: run.Preview, AsOf: end, coverage: c}
}

// carryForward fills in what minute bars do not say from each stock's last daily bar: its ST flag, unless the day's
// status or name tells, and its shares, scaled so that a split leaves its market cap alone.
func carryForward(today *dataset.Table, p *panel.Panel, day market.Date) {
	earlier := p.Calendar().UpTo(day-1, carriedDays)
	st, shares, preClose := today.Ints("st"), today.Numbers("total_shares"), today.Numbers("pre_close")
	for row, code := range today.Ints("symbol") {
		symbol := market.Symbol(code)
		for _, before := range slices.Backward(earlier) {
			bars := p.Bars(before)
			i, found := slices.BinarySearch(bars.Symbols, symbol)
			if !found {
				continue
			}
			if _, known := p.ST(symbol, day); !known {
				st[row] = bars.ST[i]
			}
			shares[row] = dataset.Canonical(bars.TotalShares[i] * bars.Close[i] / preClose[row])
			break
		}
	}
}
