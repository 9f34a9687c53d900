package ingest

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// derivePreClose fills pre_close from the aid that the file has in its place. The previous close alone is never
// enough, since it would make a dividend or a split look like a fall.
func (s *source) derivePreClose(b bars) {
	var derive func(b bars, values []float64, row int, last earlierBar) (float64, *dataset.Refusal)
	var aid *dataset.Column
	switch {
	case s.plan.bound.has("pre_close"):
		return
	case s.plan.bound.has("change"):
		derive, aid = fromChange, b.Column("change")
	case s.plan.bound.has("pct_change"):
		derive, aid = fromPercentage, b.Column("pct_change")
	default:
		derive, aid = fromFactor, b.Column("adj_factor")
	}
	for row, last := range s.earlierBars(b) {
		if !b.traded(row) {
			b.preClose[row] = b.close[row] // so that it is refused, if at all, for what is wrong with it
			continue
		}
		if math.IsNaN(aid.Numbers[row]) {
			s.rows.refuse(row, dataset.Refuse(dataset.MissingValue, "%s is missing, and pre_close comes from it", aid.Name))
			continue
		}
		price, refusal := derive(b, aid.Numbers, row, last)
		b.preClose[row] = math.Round(price*100) / 100
		s.rows.refuse(row, refusal)
		if last.close > 0 && b.close[row] != last.close { // a flat day would fit any unit
			if s.whole.links++; refusal != nil || b.preClose[row] != last.close {
				s.whole.broken.add(s.lines[row])
			}
		}
	}
}

func fromChange(b bars, changes []float64, row int, _ earlierBar) (float64, *dataset.Refusal) {
	if change := changes[row]; math.Abs(change*100-math.Round(change*100)) > 0.03 { // wide enough for float32 prices
		return 0, dataset.Refuse(dataset.WrongUnits, "change %v is not a difference of prices in yuan", change)
	}
	return b.close[row] - changes[row], nil
}

// fromPercentage takes the one price that gives the percentage as it was rounded. Above 100 yuan, two decimals fit
// several; then only the previous close is taken.
func fromPercentage(b bars, changes []float64, row int, last earlierBar) (float64, *dataset.Refusal) {
	change, slack := changes[row], 0.5e-6
	if math.Abs(change*1e4-math.Round(change*1e4)) < 1e-6 {
		slack = 0.5e-4
	} else if math.Abs(change*1e5-math.Round(change*1e5)) < 1e-6 {
		slack = 0.5e-5
	}
	fits := func(price float64) bool { return math.Abs(b.close[row]/price-1-change) <= 1.02*slack }
	nearest := math.Round(b.close[row]/(1+change)*100) / 100
	switch {
	case last.close > 0 && fits(last.close):
		return last.close, nil
	case !fits(nearest):
		return 0, dataset.Refuse(dataset.WrongUnits, "no price in whole fen gives close %v a change of %.6g%%", b.close[row], change*100)
	case fits(nearest-0.01) || fits(nearest+0.01):
		return 0, dataset.Refuse(dataset.MissingValue, "a change of %.6g%% is too coarse to give pre_close; export pre_close", change*100)
	}
	return nearest, nil
}

func fromFactor(_ bars, factors []float64, row int, last earlierBar) (float64, *dataset.Refusal) {
	switch {
	case !(last.factor > 0):
		return 0, dataset.Refuse(dataset.NoEarlierBar, "pre_close comes from adj_factor and the stock's bar before; "+
			"unless this bar is stored already, name the files that have that one first in the same import")
	case factors[row] < 0.999*last.factor:
		return 0, dataset.Refuse(dataset.BadValue, "adj_factor falls from %v to %v; give the factor that prices are multiplied by, which rises", last.factor, factors[row])
	}
	return last.close * last.factor / factors[row], nil
}
