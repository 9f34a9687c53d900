package panel

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// carriedFloatDays is how many trading days back a preview looks for a stock's float.
const carriedFloatDays = 29

// TotalShares returns the total shares for each row of a day's bars: the bar's, else those of share_counts, else NaN.
// The result is only to be read.
func (p *Panel) TotalShares(day market.Date) []float64 {
	return p.completeShares(day, "total_shares", p.Bars(day).TotalShares)
}

// FloatShares is TotalShares for the float. A bar put in by WithBars takes the float of the stock's last
// stored bar, scaled so that a split leaves its value alone.
func (p *Panel) FloatShares(day market.Date) []float64 {
	bars, stored := p.Bars(day), p.Day(dataset.DailyBars, day)
	symbols, volumes, floats := stored.Ints("symbol"), stored.Numbers("volume"), stored.Numbers("float_shares")
	if len(volumes) > 0 && len(volumes) == len(bars.Volume) && &volumes[0] == &bars.Volume[0] {
		return p.completeShares(day, "float_shares", floats)
	}
	shares, i := make([]float64, len(bars.Symbols)), 0
	for row, symbol := range bars.Symbols {
		if Seek(symbols, &i, int64(symbol)) && volumes[i] == bars.Volume[row] {
			shares[row] = floats[i]
		} else {
			shares[row] = p.lastFloatValue(symbol, day) / bars.PreClose[row]
		}
	}
	return p.completeShares(day, "float_shares", shares)
}

func (p *Panel) lastFloatValue(symbol market.Symbol, day market.Date) float64 {
	for _, before := range slices.Backward(p.calendar.UpTo(day-1, carriedFloatDays)) {
		stored := p.Day(dataset.DailyBars, before)
		if row, found := Find(stored.Ints("symbol"), symbol); found && stored.Numbers("volume")[row] > 0 {
			return stored.Numbers("float_shares")[row] * stored.Numbers("close")[row]
		}
	}
	return math.NaN()
}

func (p *Panel) completeShares(day market.Date, column string, shares []float64) []float64 {
	lacks := func(count float64) bool { return !(count > 0) }
	if !slices.ContainsFunc(shares, lacks) {
		return shares
	}
	shares = slices.Clone(shares)
	counts := p.references[dataset.ShareCounts]
	listed := counts.table.Numbers(column)
	for row, symbol := range p.Bars(day).Symbols {
		if lacks(shares[row]) {
			shares[row] = math.NaN()
			if i, found := counts.asOf(symbol, day); found && !lacks(listed[i]) {
				shares[row] = listed[i]
			}
		}
	}
	return shares
}
