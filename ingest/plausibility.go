package ingest

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// priceCheck catches a file of daily bars whose prices are adjusted while its amounts are not. Each such record
// may look possible alone, so they are judged together: in ten years of real bars, none had a VWAP 1% outside its range.
type priceCheck struct {
	traded, outside int
}

func (p *priceCheck) add(chunk Chunk) {
	t := chunk.Table
	if t.Schema != dataset.DailyBars {
		return
	}
	low, high, volume := t.Numbers("low"), t.Numbers("high"), t.Numbers("volume")
	for row, amount := range t.Numbers("amount") {
		if vwap := amount / volume[row]; volume[row] > 0 && vwap > 0 {
			p.traded++
			if vwap < low[row]*0.99 || vwap > high[row]*1.01 {
				p.outside++
			}
		}
	}
}

func (p *priceCheck) verdict() error {
	if p.outside >= 3 && p.outside*20 > p.traded {
		return fmt.Errorf("the prices look adjusted: amount / volume lies outside low and high on %d of %d bars; "+
			"export prices as traded, with pre_close", p.outside, p.traded)
	}
	return nil
}
