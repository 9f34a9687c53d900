package panel

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// IndexSnapshot returns an index's records of the latest date, not after the day, on which it has any.
// They are in symbol order, and may be none.
func (p *Panel) IndexSnapshot(index string, day market.Date) *dataset.Table {
	t := p.references[dataset.IndexWeights].table
	dates := t.Ints("date")
	for end, _ := slices.BinarySearch(dates, int64(day)+1); end > 0; end, _ = slices.BinarySearch(dates, dates[end-1]) {
		dated := t.Between(t.Date(end-1), t.Date(end-1))
		indices := dated.Texts("index")
		if _, found := slices.BinarySearch(indices, index); found {
			return dated.Filter(func(row int) bool { return indices[row] == index })
		}
	}
	return dataset.NewTable(dataset.IndexWeights)
}
