package styles

import (
	"math"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// In trading days: how long a supplied exposure holds, and how old it may be without a remark.
const (
	heldDays  = 25
	freshDays = 5
)

// supplied starts a draft with each stock's latest values in exposures.
func supplied(p *panel.Panel, u features.Universe) draft {
	d := draft{columns: map[string][]float64{}}
	tables := recentExposures(p, u.Date)
	var stale, patchy []string
	for _, name := range Names {
		column := slices.Repeat([]float64{math.NaN()}, len(u.Symbols))
		oldest, lacking := u.Date, len(column)
		for i := 0; i < len(tables) && lacking > 0; i++ {
			if taken := takeMissing(column, tables[i], name, u); taken > 0 {
				oldest, lacking = tables[i].Date(0), lacking-taken
			}
		}
		if !crosssection.HasValue(column) {
			continue
		}
		if d.columns[name] = column; len(p.Calendar().Between(oldest+1, u.Date)) > freshDays {
			stale = append(stale, name)
		}
		if lacking > 0 {
			patchy = append(patchy, name)
		}
	}
	if stale != nil {
		d.degrade(run.NoExposures, "some exposures are over %d trading days old: %s", freshDays, strings.Join(stale, ", "))
	}
	if patchy != nil {
		d.degrade(run.NoExposures, "some stocks are not in exposures, and take the mean of: %s", strings.Join(patchy, ", "))
	}
	if len(d.columns) == 0 && len(tables) > 0 {
		d.degrade(run.NoExposures, "exposures has no value for these stocks in a column named for a style: %s", strings.Join(Names, ", "))
	}
	return d
}

// recentExposures returns a table for each date that has records, newest first. A month may end on a Sunday.
func recentExposures(p *panel.Panel, today market.Date) (tables []*dataset.Table) {
	days := p.Calendar().UpTo(today, heldDays)
	for day := today; len(days) > 0 && day >= days[0]; day-- {
		if t := p.Day(dataset.Exposures, day); t.Len() > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// takeMissing copies a table's values for the stocks that have none yet, and counts them.
func takeMissing(column []float64, t *dataset.Table, name string, u features.Universe) (taken int) {
	source := t.Column(name)
	if source == nil {
		return 0
	}
	symbols, row := t.Ints("symbol"), 0
	for s, symbol := range u.Symbols {
		if math.IsNaN(column[s]) && panel.Seek(symbols, &row, int64(symbol)) && !math.IsNaN(source.Numbers[row]) {
			column[s] = source.Numbers[row]
			taken++
		}
	}
	return taken
}
