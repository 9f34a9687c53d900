package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Minutes returns a day's bars of step minutes each, which must divide 120, sorted. One-minute feeds also have the
// opening auction, stamped 09:30. They sum to the daily bar's prices and volume, but not quite to its amount.
func (m *Market) Minutes(day market.Date, step int) *dataset.Table {
	var ends []int // in minutes traded
	for minutes := step; minutes <= market.SessionMinutes; minutes += step {
		ends = append(ends, minutes)
	}
	if step == 1 {
		ends = slices.Insert(ends, 0, 0)
	}
	bars := m.tables[dataset.DailyBars].Between(day, day)
	stocks := bars.Len()
	t := dataset.NewTable(dataset.MinuteBars)
	t.PadTo(len(ends) * stocks)
	times, symbols := t.Ints("time"), t.Ints("symbol")
	open, high, low, last := t.Numbers("open"), t.Numbers("high"), t.Numbers("low"), t.Numbers("close")
	volume, amount := t.Numbers("volume"), t.Numbers("amount")
	for s, symbol := range bars.Ints("symbol") {
		random := rand.New(rand.NewPCG(m.seed^uint64(day)<<32, uint64(symbol)))
		dayOpen, dayHigh, dayLow := bars.Numbers("open")[s], bars.Numbers("high")[s], bars.Numbers("low")[s]
		closes := path(random, len(ends), dayOpen, bars.Numbers("close")[s], dayLow, dayHigh)
		highAt, lowAt := slices.Index(closes, slices.Max(closes)), slices.Index(closes, slices.Min(closes))
		price, traded, total := dayOpen, 0.0, bars.Numbers("volume")[s]
		for i, minutes := range ends {
			row := i*stocks + s
			times[row], symbols[row] = market.BarEnd(day, minutes), symbol
			open[row], last[row] = price, closes[i]
			high[row], low[row] = max(price, closes[i]), min(price, closes[i])
			if i == highAt {
				high[row] = dayHigh
			}
			if i == lowAt {
				low[row] = dayLow
			}
			volume[row] = math.Round(total*market.UsualVolumeShare(minutes)) - traded
			amount[row] = math.Round(volume[row] * (high[row] + low[row]) / 2)
			price, traded = closes[i], traded+volume[row]
		}
	}
	return t
}

// path returns n prices of a random walk that is tied to its two ends and kept between low and high.
func path(random *rand.Rand, n int, from, to, low, high float64) []float64 {
	walk := make([]float64, n)
	position := 0.0
	for i := range walk {
		position += (high - low) / 2 * random.NormFloat64() / math.Sqrt(float64(n))
		walk[i] = position
	}
	for i := range walk {
		done := float64(i+1) / float64(n)
		walk[i] = min(max(toTick(from+(to-from-position)*done+walk[i]), low), high)
	}
	return walk
}
