package panel

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// unitsAYuan is fine enough to hold any traded price exactly, in half the room of a float64.
const unitsAYuan = 10_000

// Candle is one stock's trading in one step of a day. The zero Candle is a step without a trade.
type Candle struct {
	open, high, low, last uint32
	volume                float32
}

// Values returns open, high, low, close and volume, as traded.
func (c Candle) Values() [5]float64 {
	return [5]float64{
		float64(c.open) / unitsAYuan, float64(c.high) / unitsAYuan, float64(c.low) / unitsAYuan,
		float64(c.last) / unitsAYuan, float64(c.volume),
	}
}

// Intraday is a day's minute bars, resampled to steps of equal length. The opening auction is in the first.
type Intraday struct {
	Symbols []market.Symbol // all that have a minute bar, in order
	Steps   [][]Candle      // by step and then by stock; for a preview, only the steps that have ended
	// Gaps is how many of the steps have no minute in which a quorum of the stocks has a bar.
	Gaps int
	// interval is the length of the feed's own bars, as far as their times show it, or 0.
	interval int
}

// resampled is an Intraday with the minutes that went into each step.
type resampled struct {
	bars   *Intraday
	byStep [][]*dataset.Table
}

// resample takes a table for each minute, in order, and returns the first so many steps. Tables never change,
// so it takes over those steps of an earlier result, if there is one, that were made from the same.
func resample(minutes []*dataset.Table, step, steps int, earlier *resampled) *resampled {
	symbols := symbolsOf(minutes)
	in := &Intraday{Symbols: dataset.Convert[market.Symbol](symbols), Steps: make([][]Candle, steps), Gaps: steps}
	byStep, fed := make([][]*dataset.Table, steps), make([]bool, steps)
	for _, minute := range minutes {
		traded, _ := market.MinutesTraded(minute.Ints("time")[0])
		hasQuorum := minute.Len() >= len(symbols)/5
		if hasQuorum {
			in.interval = commonDivisor(in.interval, traded)
		}
		if i := max(0, traded-1) / step; i < steps {
			byStep[i] = append(byStep[i], minute)
			if hasQuorum && !fed[i] {
				fed[i], in.Gaps = true, in.Gaps-1
			}
		}
	}
	sameStocks := earlier != nil && slices.Equal(earlier.bars.Symbols, in.Symbols)
	parallel.Do(steps, func(i int) {
		if sameStocks && i < len(earlier.byStep) && slices.Equal(earlier.byStep[i], byStep[i]) {
			in.Steps[i] = earlier.bars.Steps[i]
			return
		}
		in.Steps[i] = make([]Candle, len(symbols))
		for _, minute := range byStep[i] {
			addToCandles(in.Steps[i], symbols, minute)
		}
	})
	return &resampled{in, byStep}
}

func symbolsOf(minutes []*dataset.Table) []int64 {
	var all []int64
	for _, minute := range minutes {
		if slices.Equal(all, minute.Ints("symbol")) {
			continue
		}
		if added := AbsentFrom(all, minute.Ints("symbol")); added != nil {
			all = append(all, added...)
			slices.Sort(all)
		}
	}
	return all
}

func addToCandles(candles []Candle, symbols []int64, minute *dataset.Table) {
	open, high, low, last := minute.Numbers("open"), minute.Numbers("high"), minute.Numbers("low"), minute.Numbers("close")
	volume, s := minute.Numbers("volume"), 0
	for row, symbol := range minute.Ints("symbol") {
		for symbols[s] != symbol {
			s++
		}
		if volume[row] == 0 { // its prices may be anything
			continue
		}
		c := &candles[s]
		if c.volume == 0 {
			c.open, c.low = toUnits(open[row]), math.MaxUint32
		}
		c.high, c.low, c.last = max(c.high, toUnits(high[row])), min(c.low, toUnits(low[row])), toUnits(last[row])
		c.volume += float32(volume[row])
	}
}

func toUnits(price float64) uint32 { return uint32(min(int64(price*unitsAYuan+0.5), math.MaxUint32)) }

func commonDivisor(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
