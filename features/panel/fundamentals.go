package panel

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Fundamental fills dst with a column of fundamentals as it was known for a stock on each of the days: the value
// in its latest record, which may be NaN. It is NaN too before the first record, and if there is no such column.
func (p *Panel) Fundamental(dst []float64, name string, symbol market.Symbol, days market.Calendar) {
	records := p.references[dataset.Fundamentals]
	var rows []int32
	column := records.table.Column(name)
	if column != nil && column.Type == dataset.Number {
		rows = records.rows()[symbol]
	}
	dates, known := records.table.Ints("date"), math.NaN()
	for d, day := range days {
		for ; len(rows) > 0 && dates[rows[0]] <= int64(day); rows = rows[1:] {
			known = column.Numbers[rows[0]]
		}
		dst[d] = known
	}
}
