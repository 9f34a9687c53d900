// Package sim is the one simulated market, for the demo, tests and benchmarks. The same options give the same market.
//
// It has listings, delistings, suspensions, dividends, splits, ST marks, price limits, minute bars and options, and one
// planted effect: stocks that rose over the last weeks give part of it back.
package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Options size a market.
type Options struct {
	Seed   uint64
	Stocks int
	Days   int         // trading days
	Start  market.Date // 2024-01-02 if zero
	// Effect multiplies the planted effect, so that a model with many inputs can learn it from little data. 1 if zero.
	Effect float64
}

// Market is a simulated history.
type Market struct {
	Days   market.Calendar
	seed   uint64
	effect float64
	tables map[*dataset.Schema]*dataset.Table
}

const industries = 8

// New simulates a market.
func New(o Options) *Market {
	m := &Market{seed: o.Seed, effect: cmp.Or(o.Effect, 1), tables: map[*dataset.Schema]*dataset.Table{}}
	for _, schema := range dataset.All {
		m.tables[schema] = dataset.NewTable(schema)
	}
	for day := cmp.Or(o.Start, market.NewDate(2024, time.January, 2)); len(m.Days) < o.Days; day++ {
		if isOpen(day) {
			m.Days = append(m.Days, day)
			m.tables[dataset.Calendar].Append(day)
		}
	}
	stocks := make([]*stock, o.Stocks)
	for i := range stocks {
		stocks[i] = m.newStock(i)
	}
	random, index := rand.New(rand.NewPCG(o.Seed, 0)), 4000.0
	for _, day := range m.Days {
		var moves [industries]float64
		common := 0.008 * random.NormFloat64()
		for i := range moves {
			moves[i] = common + 0.005*random.NormFloat64()
		}
		for _, s := range stocks {
			s.trade(m, day, moves[s.industry])
		}
		index = toTick(index * (1 + common))
		m.tables[dataset.IndexStates].Append(day, "000906.SH", index)
		m.quoteOptions(day, index/1500)
	}
	for schema, t := range m.tables {
		m.tables[schema] = dataset.Merge(schema, t)
	}
	return m
}

// isOpen closes the market at weekends, on New Year's Day, and in the first days of May and October.
func isOpen(day market.Date) bool {
	_, month, date := day.UTC().Date()
	holiday := month == time.January && date == 1 || month == time.May && date <= 3 || month == time.October && date <= 7
	return !day.IsWeekend() && !holiday
}

// Table returns all of a dataset's records, sorted. Minute bars come from Minutes instead.
func (m *Market) Table(schema *dataset.Schema) *dataset.Table { return m.tables[schema] }

// Until returns every dataset's records up to a day. The calendar and the securities are known ahead, and come whole.
func (m *Market) Until(day market.Date) []*dataset.Table {
	var tables []*dataset.Table
	for _, schema := range dataset.All {
		t := m.tables[schema]
		if schema != dataset.Calendar {
			t = t.Between(0, day)
		}
		if t.Len() > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// On returns what a feed sends on a day, in order, with minute bars every step minutes, or none if step is 0.
func (m *Market) On(day market.Date, step int) []*dataset.Table {
	var tables []*dataset.Table
	for _, schema := range dataset.All {
		switch t := m.tables[schema].Between(day, day); {
		case schema == dataset.MinuteBars && step > 0:
			for _, minute := range m.Minutes(day, step).Slices() {
				tables = append(tables, minute)
			}
		case t.Len() > 0 && t.IsDated() && schema != dataset.Calendar:
			tables = append(tables, t)
		}
	}
	return tables
}

// Marker returns the record with which a feed says that it has sent all of a day's bars.
func (m *Market) Marker(day market.Date) *dataset.Table {
	marker := dataset.NewTable(dataset.EndOfDay)
	marker.Append(day, m.tables[dataset.DailyBars].Between(day, day).Len())
	return marker
}

func industryName(i int) string { return fmt.Sprintf("industry%d", i+1) }
