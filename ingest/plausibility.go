package ingest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// sign counts the records that show some mistake.
type sign struct{ count, firstLine int }

func (s *sign) add(line int) {
	if s.count++; s.count == 1 {
		s.firstLine = line
	}
}

// exceeds reports whether it is on more than a share of the records: at least three, or most of a tiny file's.
func (s sign) exceeds(share float64, records int) bool {
	return s.count >= 3 && float64(s.count) > share*float64(records) || s.count*2 > records
}

// plausibility judges a file's records together, for mistakes that each of them can hide alone.
type plausibility struct {
	traded                     int
	offGrid, outside, noAmount sign
	// links counts the derived pre_closes that have a previous close, and broken those that differ from it.
	links  int
	broken sign
	// Of the sound bars, intraday follow another of the same stock and day, and weekly one of a week or more away.
	sound, intraday, weekly int
	// fractional volumes are in 10,000s, which an amount in 10,000s hides, or adjusted.
	fractional int
	// counted is how many records have total shares, and tooFew how many of those cannot be in single shares.
	counted, tooFew int
	weights         []*dataset.Table
	percent         bool
}

// isOutside reports whether a VWAP is outside its bar's range by a ratio that is no mistake of units.
// In ten years of real bars none was out by 1%, but some vendors round the volume to lots.
func isOutside(amount, volume, low, high float64) bool {
	vwap := amount / volume
	if !(vwap < low*0.99 || vwap > high*1.01) || !(vwap > 0 && low > 0 && low <= high) {
		return false
	}
	slack := 1.01
	if math.Mod(volume, lots) == 0 {
		slack += lots / max(volume, 10*lots)
	}
	vwap /= math.Pow(10, math.Round(math.Log10(vwap/low)))
	return vwap < low/slack || vwap > high*slack
}

func (p *plausibility) add(chunk Chunk) {
	switch t := chunk.Table; t.Schema {
	case dataset.DailyBars:
		p.addBars(t)
	case dataset.ShareCounts:
		const fewest = 5e6 // a company needs 30 million to list
		for _, shares := range t.Numbers("total_shares") {
			if p.counted++; shares < fewest {
				p.tooFew++
			}
		}
	case dataset.IndexWeights:
		p.weights = append(p.weights, t)
		p.percent = p.percent || slices.ContainsFunc(chunk.Refusals, func(r dataset.Refusal) bool { return r.Reason == dataset.WrongUnits })
	}
}

func (p *plausibility) addBars(t *dataset.Table) {
	b, revisions, shares := newBars(t), t.Ints(dataset.Revision), t.Numbers("total_shares")
	for row, volume := range b.volume {
		if volume == 0 {
			continue
		}
		if math.Abs(volume-math.RoundToEven(volume)) > 0.005 {
			p.fractional++
		}
		if p.sound++; shares[row] > 0 {
			if p.counted++; shares[row] < volume {
				p.tooFew++
			}
		}
		if last := row - 1; row > 0 && b.symbols[row] == b.symbols[last] {
			switch days := b.when[row] - b.when[last]; {
			case days == 0 && volume != b.volume[last] && revisions[row] == dataset.Null:
				p.intraday++
			case days >= 5 && b.preClose[row] == b.close[last], days <= -5 && b.preClose[last] == b.close[row]:
				p.weekly++
			}
		}
	}
}

// inOwnForm reports whether a file has the dataset's own columns, whose contract is prices as traded with an optional amount.
// Runs from bars without one are degraded.
func (s *source) inOwnForm() bool {
	return s.Vendor == "" && (s.Schema != dataset.DailyBars || s.plan.bound.has("pre_close"))
}

// judge refuses a file whose records are each plausible, but not together.
func (s *source) judge() error {
	switch p := &s.whole; {
	case p.offGrid.exceeds(0.001, p.traded):
		return s.adjusted(fmt.Sprintf("%d of %d bars are off the 0.01 grid, the first on line %d", p.offGrid.count, p.traded, p.offGrid.firstLine))
	case !s.AsTraded && p.outside.exceeds(0.005, p.traded):
		sign := fmt.Sprintf("amount / volume lies outside low and high on %d of %d bars, the first on line %d", p.outside.count, p.traded, p.outside.firstLine)
		return fmt.Errorf("%w (if the prices are as traded and the amounts are at fault, add --as-traded)", s.adjusted(sign))
	case !s.AsTraded && p.noAmount.count*2 > p.traded && !s.inOwnForm():
		return fmt.Errorf("%d of %d bars have no amount, the first on line %d, so nothing shows that the prices are as traded and the volume in shares; "+
			"export the amount too, or add --as-traded if you know that they are", p.noAmount.count, p.traded, p.noAmount.firstLine)
	case p.fractional >= 3 && p.fractional*2 > p.sound:
		return errors.New("the volumes are not whole shares; export them as traded, or give the units of volume and amount under import.units in the settings")
	case p.intraday >= 3 && p.intraday*3 > p.sound*2:
		return errors.New("each stock has many bars a day; import these as minute_bars")
	case p.weekly >= 8 && p.weekly*3 > p.sound*2:
		return errors.New("each stock's bars are a week or more apart; export daily bars")
	case p.broken.count >= 3 && p.broken.count*2 > p.links:
		return fmt.Errorf("the pre_close worked out for %d of %d bars, the first on line %d, is not the previous close; export pre_close, "+
			"or say under import.columns and import.units in the settings what the change column holds", p.broken.count, p.links, p.broken.firstLine)
	case p.tooFew >= 3 && p.tooFew*2 > p.counted:
		return errors.New("total_shares is too small to be in single shares; give its unit, and float_shares', under import.units in the settings")
	case p.weights != nil:
		return s.judgeWeights(dataset.Merge(s.Schema, p.weights...))
	case p.noAmount.count*2 > p.traded:
		s.note(0, "there is no amount, so nothing shows that the volume is in shares")
	}
	return nil
}

// judgeWeights sums each index's weights on each day.
func (s *source) judgeWeights(t *dataset.Table) error {
	tooHeavy := errors.New("the weights look like percentages; give fractions, or import.units.index_weights: {weight: 0.01} in the settings")
	if s.whole.percent {
		return tooHeavy
	}
	indices, sum, doubt := t.Texts("index"), 0.0, ""
	for row, weight := range t.Numbers("weight") {
		if sum += weight; row+1 < t.Len() && indices[row+1] == indices[row] && t.Date(row+1) == t.Date(row) {
			continue
		}
		switch unit := s.plan.units[slices.Index(s.plan.bound, "weight")]; {
		case sum > 1.5:
			return tooHeavy
		case unit == percent && math.Abs(sum/percent-1) < 0.002:
			return errors.New("the weights were taken for percentages but are fractions; set import.units.index_weights: {weight: 1} in the settings")
		case math.Abs(sum-1) > 0.02:
			if doubt == "" {
				doubt = fmt.Sprintf("the weights do not sum to 1, so members may be missing: those of %.40q on %s sum to %.4f", indices[row], t.Date(row), sum)
			}
			s.note(0, doubt)
		}
		sum = 0
	}
	return nil
}
