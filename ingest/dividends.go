package ingest

import (
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Dividends looks through all the daily bars of an import for one whose pre_close is not the previous close. Most stocks have
// one each year. Adjusted prices have none, and neither has a pre_close or a change that was made from the closes.
type Dividends struct {
	found       bool
	links       int
	first, last int64
	met         map[int64]metBar
}

type metBar struct {
	date            int64
	close, preClose float64
}

// Add takes sound records. Where a stock's bars come in no order, they seem to have a dividend.
func (d *Dividends) Add(t *dataset.Table) {
	if d.found || t.Schema != dataset.DailyBars {
		return
	}
	if d.met == nil {
		d.met, d.first = map[int64]metBar{}, math.MaxInt64
	}
	b := newBars(t)
	for row := 0; row < t.Len() && !d.found; row++ {
		if b.volume[row] == 0 {
			continue
		}
		bar := metBar{b.when[row], b.close[row], b.preClose[row]}
		earlier, later := d.met[b.symbols[row]], bar
		if d.met[b.symbols[row]] = bar; earlier.date == 0 || earlier.date == later.date {
			continue
		}
		if earlier.date > later.date {
			earlier, later = later, earlier
		}
		d.links, d.first, d.last = d.links+1, min(d.first, earlier.date), max(d.last, later.date)
		d.found = math.Abs(later.preClose-earlier.close) > 0.015 // rounding adjusted prices can leave a fen
	}
}

// Judge refuses a year or more, and some 80 years of stocks together, without any.
func (d *Dividends) Judge() error {
	const enoughLinks, enoughDays = 20_000, 360
	if d.found || d.links < enoughLinks || d.last-d.first < enoughDays {
		return nil
	}
	return fmt.Errorf("pre_close is the previous close on all %d bars, so they show no dividend or split: the prices are adjusted, "+
		"or pre_close was made from the closes; export prices as traded, with the exchange's pre_close", d.links)
}
