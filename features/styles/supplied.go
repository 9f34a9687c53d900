package styles

import (
	"math"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// In trading days, the scored one included: how long a supplied exposure holds, and how long without a remark.
const (
	heldDays  = 25
	freshDays = 6
)

// supplied starts a draft with each stock's latest values in exposures.
func supplied(p *panel.Panel, u features.Universe) draft {
	d := draft{columns: map[string][]float64{}}
	var tables []*dataset.Table // newest first
	days := p.Calendar().UpTo(u.Date, heldDays)
	for _, day := range slices.Backward(days) {
		tables = append(tables, p.Day(dataset.Exposures, day))
	}
	var stale, patchy []string
	for _, name := range Names {
		column := slices.Repeat([]float64{math.NaN()}, len(u.Symbols))
		oldest, lacking := 0, len(column)
		for age := 0; age < len(tables) && lacking > 0; age++ {
			if taken := takeMissing(column, tables[age], name, u); taken > 0 {
				oldest, lacking = age, lacking-taken
			}
		}
		if !crosssection.HasValue(column) {
			continue
		}
		if d.columns[name] = column; oldest >= freshDays {
			stale = append(stale, name)
		}
		if lacking > 0 {
			patchy = append(patchy, name)
		}
	}
	if stale != nil {
		d.degrade(run.NoExposures, "some exposures are over %d trading days old: %s", freshDays-1, strings.Join(stale, ", "))
	}
	if patchy != nil {
		d.degrade(run.NoExposures, "some stocks are not in exposures, and take the mean of: %s", strings.Join(patchy, ", "))
	}
	if len(d.columns) == 0 && slices.ContainsFunc(tables, func(t *dataset.Table) bool { return t.Len() > 0 }) {
		d.degrade(run.NoExposures, "exposures has no value for these stocks in a column named for a style: %s", strings.Join(Names, ", "))
	}
	return d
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
