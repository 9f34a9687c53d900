package signature

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/market"
)

// The channels, as algebra numbers them.
const (
	timeChannel   = 0
	openChannel   = 1
	volumeChannel = 5
)

// tile is the stocks that are computed together. A lane with the zero Symbol is a stock that never trades.
type tile [algebra.Width]market.Symbol

func tilesOf(symbols []market.Symbol) []tile {
	tiles := make([]tile, (len(symbols)+algebra.Width-1)/algebra.Width)
	for i := range tiles {
		copy(tiles[i][:], symbols[i*algebra.Width:])
	}
	return tiles
}

// day is where a day's points come from: its daily bars, or with them its minute bars.
type day struct {
	date     market.Date
	bars     *panel.Bars
	intraday *panel.Intraday
}

func (d day) steps() int {
	if d.intraday == nil {
		return 1
	}
	return len(d.intraday.Steps)
}

// quotes are a tile's bars of one day. They depend on no other day, so that neither does the day's signature.
type quotes struct {
	// preClose and last are the daily bar's, and 0 for a stock that did not trade.
	preClose, last algebra.Lanes
	// points has prices as multiples of pre_close, and volume in shares.
	points []algebra.Vector
}

// read fills q. A step without a trade is at the last price before it, or at pre_close, with volume 0.
func (q *quotes) read(d day, stocks *tile) {
	steps := d.steps()
	*q = quotes{points: slices.Grow(q.points[:0], steps)[:steps]}
	for lane, symbol := range stocks {
		row, traded := slices.BinarySearch(d.bars.Symbols, symbol)
		column, fed := 0, false
		if traded {
			q.preClose[lane], q.last[lane] = d.bars.PreClose[row], d.bars.Close[row]
			if d.intraday != nil {
				column, fed = slices.BinarySearch(d.intraday.Symbols, symbol)
			}
		}
		price := 1.0
		for step := range q.points {
			var bar [5]float64
			if fed {
				bar = d.intraday.Steps[step][column].Values()
			} else if traded && d.intraday == nil {
				bar = [5]float64{d.bars.Open[row], d.bars.High[row], d.bars.Low[row], d.bars.Close[row], d.bars.Volume[row]}
			}
			point, volume := &q.points[step], bar[volumeChannel-openChannel]
			for channel := openChannel; channel < volumeChannel; channel++ {
				if volume > 0 {
					price = bar[channel-openChannel] / q.preClose[lane]
				}
				point[channel][lane] = price
			}
			point[volumeChannel][lane] = volume
		}
	}
}

// logVolume counts no volume as one share, which has a logarithm.
func logVolume(shares float64) float64 { return math.Log(max(shares, 1)) }
