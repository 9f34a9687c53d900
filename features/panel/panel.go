// Package panel holds market history in memory, by date and symbol, and answers what was known on a day.
package panel

import (
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Panel is the same for the same records, in whatever order different keys were applied.
// It may be read from many goroutines while none changes it.
type Panel struct {
	// flows has each flow dataset's records by their first column: by date, or by minute.
	flows      map[*dataset.Schema]map[int64]*slice
	references map[*dataset.Schema]*reference
	bars       map[market.Date]*Bars
	firstBars  map[market.Symbol]market.Date
	calendar   market.Calendar
	// summaries stand in for whole days of minute bars.
	summaries map[market.Date]*summary
	// lastResampled spares each preview the steps that the one before it had.
	lastResampled *atomic.Pointer[resampled]
	// asOf is the Unix time at which a preview is taken, and otherwise 0.
	asOf int64
}

// slice is a flow dataset's records of one day or minute, which are hashed when first asked.
type slice struct {
	*dataset.Table
	digest func() uint64
}

// New returns an empty panel.
func New() *Panel {
	p := &Panel{
		flows:         map[*dataset.Schema]map[int64]*slice{},
		references:    map[*dataset.Schema]*reference{},
		bars:          map[market.Date]*Bars{},
		firstBars:     map[market.Symbol]market.Date{},
		summaries:     map[market.Date]*summary{},
		lastResampled: new(atomic.Pointer[resampled]),
	}
	for _, schema := range dataset.All {
		if schema.IsFlow() {
			p.flows[schema] = map[int64]*slice{}
		} else {
			p.references[schema] = newReference(dataset.NewTable(schema))
		}
	}
	return p
}

// Apply adds checked records, which come after all that were applied before.
func (p *Panel) Apply(t *dataset.Table) {
	schema := t.Schema
	if !schema.IsFlow() {
		p.references[schema] = newReference(dataset.Merge(schema, p.references[schema].table, t))
	} else {
		for key, records := range dataset.Merge(schema, t).Slices() {
			if held := p.flows[schema][key]; held != nil {
				records = dataset.Merge(schema, held.Table, records)
			}
			p.flows[schema][key] = &slice{records, sync.OnceValue(func() uint64 { return digestOf(records) })}
			switch schema {
			case dataset.DailyBars:
				p.bars[market.Date(key)] = newBars(records)
			case dataset.MinuteBars:
				p.outdateSummary(market.DateOfUnix(key))
			}
		}
	}
	if schema == dataset.DailyBars {
		p.NoteFirstBars(t)
	}
	if schema == dataset.DailyBars || schema == dataset.Calendar {
		p.calendar = p.tradingDays()
	}
}

// NoteFirstBars learns from the dates and symbols of daily bars, which need not be held, when each stock first had one.
func (p *Panel) NoteFirstBars(t *dataset.Table) {
	dates := t.Ints("date")
	for row, code := range t.Ints("symbol") {
		symbol, day := market.Symbol(code), market.Date(dates[row])
		if first, seen := p.firstBars[symbol]; !seen || day < first {
			p.firstBars[symbol] = day
		}
	}
}

// Forget drops a flow dataset's records on the days for which drop is true. Summaries of minute bars stay.
func (p *Panel) Forget(schema *dataset.Schema, drop func(market.Date) bool) {
	maps.DeleteFunc(p.flows[schema], func(_ int64, records *slice) bool { return drop(records.Date(0)) })
	if schema == dataset.DailyBars {
		maps.DeleteFunc(p.bars, func(day market.Date, _ *Bars) bool { return drop(day) })
		p.calendar = p.tradingDays()
	}
	if schema == dataset.MinuteBars {
		p.lastResampled.Store(nil) // it holds on to the records
	}
}

// WithBars returns a panel, only to be read, in which the given bars are all that a day has.
// That is how a preview substitutes the last row.
func (p *Panel) WithBars(day market.Date, bars *dataset.Table) *Panel {
	changed := *p
	changed.bars = maps.Clone(p.bars)
	changed.bars[day] = newBars(bars)
	changed.calendar = changed.tradingDays()
	return &changed
}

// Until returns a panel, only to be read, for a preview at a bar's end: it has no later minute bars,
// and says that the day's closing values are not known yet.
func (p *Panel) Until(end time.Time) *Panel {
	changed := *p
	changed.asOf = end.Unix()
	return &changed
}

// IsPreview reports whether the panel is that of a preview of the day.
func (p *Panel) IsPreview(day market.Date) bool {
	return p.asOf != 0 && market.DateOfUnix(p.asOf) == day
}

// lastMinute returns the latest end that a minute bar of the day may have.
func (p *Panel) lastMinute(day market.Date) int64 {
	if p.asOf == 0 {
		return day.Close().Unix()
	}
	return min(p.asOf, day.Close().Unix())
}

// Day returns the records of a flow dataset, other than minute bars, for one day. The table may be empty.
func (p *Panel) Day(schema *dataset.Schema, day market.Date) *dataset.Table {
	if records := p.flows[schema][int64(day)]; records != nil {
		return records.Table
	}
	return dataset.NewTable(schema)
}

// Minutes returns a day's minute bars, a table for each minute that has any, in order.
func (p *Panel) Minutes(day market.Date) []*dataset.Table {
	var minutes []*dataset.Table
	for end, last := day.At(9, 0).Unix(), p.lastMinute(day); end <= last; end += 60 {
		if records := p.flows[dataset.MinuteBars][end]; records != nil {
			minutes = append(minutes, records.Table)
		}
	}
	return minutes
}
