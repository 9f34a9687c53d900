package evaluate

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var dailySchema = &dataset.Schema{Name: "evaluation", Open: true, Fields: []dataset.Field{
	{Name: "date", Type: dataset.Date}, {Name: "stocks", Type: dataset.Integer},
}}

// Daily returns the whole universe's results with a row for each day. Returns are those of one holding.
func (r *Result) Daily() *dataset.Table {
	t, table := r.track, dataset.NewTable(dailySchema)
	table.Column("date").Ints = dataset.Convert[int64](t.dates)
	table.Column("stocks").Ints = mapped(t.measures, func(m *measure) int64 { return int64(m.stocks) })
	table.Extend("rank_ic").Numbers = t.ics()
	table.Extend("factor_return").Numbers = t.each(func(m *measure) float64 { return m.slope })
	table.Extend("return_all").Numbers = t.each(func(m *measure) float64 { return m.mean })
	table.Extend("return_top_5").Numbers = t.each(func(m *measure) float64 { return m.top5 })
	for g := range r.Groups {
		table.Extend(fmt.Sprint("return_", g+1)).Numbers = t.each(func(m *measure) float64 { return m.groups[g] })
	}
	for g := range r.Groups {
		table.Extend(fmt.Sprint("turnover_", g+1)).Numbers = t.groupTurnover(g)
	}
	return table
}
