package benchmark

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Lookback is how many trading days On and Members may read, the day itself included. It also bounds the age of a
// snapshot: indices are reviewed twice a year, so an older one has the wrong members.
const Lookback = 135

// Inputs are the datasets that they read.
var Inputs = []*dataset.Schema{dataset.DailyBars, dataset.IndexWeights, dataset.ShareCounts}

// Basket is an index's members, in symbol order, with weights that sum to 1. Some may be suspended.
type Basket struct {
	Symbols []market.Symbol
	Weights []float64
	// Snapshot is the date of the list of members.
	Snapshot market.Date
	// StandIn says that these are not the real members; StandInNote puts that into words.
	StandIn bool
}

// Has reports whether a stock is a member.
func (b Basket) Has(symbol market.Symbol) bool {
	_, found := slices.BinarySearch(b.Symbols, symbol)
	return found
}

// Weight returns a stock's weight, or 0 if it is no member.
func (b Basket) Weight(symbol market.Symbol) float64 {
	if i, found := slices.BinarySearch(b.Symbols, symbol); found {
		return b.Weights[i]
	}
	return 0
}

// Members returns the latest snapshot that is not after a day, with the weights of its own date.
// Where there is none, or it is too old, the error is panel.ErrHistory.
func (i Index) Members(p *panel.Panel, day market.Date) (Basket, error) {
	records := p.IndexSnapshot(i.Code, day)
	switch {
	case records.Len() == 0 && i == CNI2000:
		return standIn(p, day)
	case records.Len() == 0:
		return Basket{}, panel.Incomplete("index_weights has no members of %.40q on or before %s; import them, or choose csi300, csi500, csi1000 or cni2000",
			i.Code, day)
	case len(p.Calendar().Between(records.Date(0), day)) > Lookback:
		return Basket{}, panel.Incomplete("on %s the members of %.40q are those of %s, over %d trading days old; import later index_weights",
			day, i.Code, records.Date(0), Lookback)
	}
	b := Basket{Snapshot: records.Date(0)}
	for row, weight := range records.Numbers("weight") {
		if weight > 0 {
			b.Symbols, b.Weights = append(b.Symbols, market.Symbol(records.Ints("symbol")[row])), append(b.Weights, weight)
		}
	}
	if total := b.normalise(); total < leastTotal || total > mostTotal {
		return Basket{}, panel.Incomplete("the weights of %.40q on %s sum to %.4g, not 1; import all of that date's members into index_weights",
			i.Code, b.Snapshot, total)
	}
	return b, nil
}

// Vendors round weights, but a sum outside these bounds means that members are missing or repeated.
const leastTotal, mostTotal = 0.95, 1.05

// On returns the basket at a day's close: the latest snapshot, its weights moved by each stock's return since.
func (i Index) On(p *panel.Panel, day market.Date) (Basket, error) {
	b, err := i.Members(p, day)
	if err != nil {
		return Basket{}, err
	}
	return i.drift(b, p, day)
}

func (i Index) drift(b Basket, p *panel.Panel, day market.Date) (Basket, error) {
	b.Weights = slices.Clone(b.Weights)
	calendar := p.Calendar()
	if len(calendar) == 0 || calendar[0] > b.Snapshot+panel.QuorumDays {
		return Basket{}, panel.Incomplete("the weights of %.40q on %s need daily bars since %s; import them", i.Code, day, b.Snapshot)
	}
	for _, since := range calendar.Between(b.Snapshot+1, day) {
		if len(p.Bars(since).Symbols) == 0 {
			return Basket{}, panel.Incomplete("the weights of %.40q on %s need the daily bars of %s; import them", i.Code, day, since)
		}
		b.grow(p.Bars(since))
	}
	b.normalise()
	return b, nil
}

// Return returns what the basket earns, dividends included, over the day of the bars. A stock without one earns 0.
func (b Basket) Return(bars *panel.Bars) float64 {
	b.Weights = slices.Clone(b.Weights)
	b.grow(bars)
	return b.normalise() - 1
}

// After returns the basket as it has drifted by the close of the day of the bars.
func (b Basket) After(bars *panel.Bars) Basket {
	b.Weights = slices.Clone(b.Weights)
	b.grow(bars)
	b.normalise()
	return b
}

func (b Basket) grow(bars *panel.Bars) {
	row := 0
	for s, symbol := range b.Symbols {
		if panel.Seek(bars.Symbols, &row, symbol) {
			b.Weights[s] *= bars.Close[row] / bars.PreClose[row]
		}
	}
}

func (b Basket) normalise() (total float64) {
	for _, weight := range b.Weights {
		total += weight
	}
	for s := range b.Weights {
		b.Weights[s] /= total
	}
	return total
}
