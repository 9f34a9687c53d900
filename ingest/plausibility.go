package ingest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// plausibility judges a file's records together, for mistakes that each of them can hide alone.
type plausibility struct {
	traded int
	// outside counts VWAPs outside their bar's range. In ten years of real bars none was out by 1%.
	outside int
	// intraday counts bars that follow another, different one of the same stock and day.
	intraday int
	percent  bool
}

func (p *plausibility) add(chunk Chunk) {
	switch t := chunk.Table; t.Schema {
	case dataset.DailyBars:
		p.addBars(t)
	case dataset.IndexWeights:
		p.percent = p.percent || overweight(t) ||
			slices.ContainsFunc(chunk.Refusals, func(r dataset.Refusal) bool { return r.Reason == dataset.WrongUnits })
	}
}

func (p *plausibility) addBars(t *dataset.Table) {
	dates, symbols, revisions := t.Ints("date"), t.Ints("symbol"), t.Ints(dataset.Revision)
	low, high, volume := t.Numbers("low"), t.Numbers("high"), t.Numbers("volume")
	for row, amount := range t.Numbers("amount") {
		if volume[row] == 0 {
			continue
		}
		p.traded++
		if vwap := amount / volume[row]; vwap < low[row]*0.99 || vwap > high[row]*1.01 {
			p.outside++
		}
		if last := row - 1; row > 0 && dates[row] == dates[last] && symbols[row] == symbols[last] &&
			volume[row] != volume[last] && revisions[row] == dataset.Null {
			p.intraday++
		}
	}
}

// overweight reports whether an index's members on some day weigh far more than the whole.
func overweight(t *dataset.Table) bool {
	t = dataset.Merge(t.Schema, t)
	indices, sum := t.Texts("index"), 0.0
	for row, weight := range t.Numbers("weight") {
		if row > 0 && (indices[row] != indices[row-1] || t.Date(row) != t.Date(row-1)) {
			sum = 0
		}
		if sum += weight; sum > 1.5 {
			return true
		}
	}
	return false
}

func (p *plausibility) verdict() error {
	switch {
	case p.outside >= 3 && p.outside*20 > p.traded:
		return fmt.Errorf("the prices look adjusted: amount / volume lies outside low and high on %d of %d bars; "+
			"export prices as traded, with pre_close", p.outside, p.traded)
	case p.intraday >= 3 && p.intraday*3 > p.traded*2:
		return errors.New("each stock has many bars a day; import these as minute_bars")
	case p.percent:
		return errors.New("the weights look like percentages; give fractions that sum to 1")
	}
	return nil
}
