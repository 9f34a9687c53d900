package panel

import (
	"math"
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// reference is a dataset whose records hold from their date until the symbol's next record.
type reference struct {
	table   *dataset.Table
	rows    func() map[market.Symbol][]int32 // each symbol's, oldest first
	digests sync.Map                         // of the first so many rows
}

func newReference(t *dataset.Table) *reference {
	return &reference{table: t, rows: sync.OnceValue(func() map[market.Symbol][]int32 {
		rows := map[market.Symbol][]int32{}
		for row, symbol := range t.Ints("symbol") {
			rows[market.Symbol(symbol)] = append(rows[market.Symbol(symbol)], int32(row))
		}
		return rows
	})}
}

func (r *reference) asOf(symbol market.Symbol, day market.Date) (row int, found bool) {
	for _, row := range slices.Backward(r.rows()[symbol]) {
		if r.table.Date(int(row)) <= day {
			return int(row), true
		}
	}
	return 0, false
}

func (p *Panel) textAsOf(schema *dataset.Schema, column string, symbol market.Symbol, day market.Date) string {
	if row, found := p.references[schema].asOf(symbol, day); found {
		return p.references[schema].table.Texts(column)[row]
	}
	return ""
}

// Industry returns a stock's industry on a day, or "".
func (p *Panel) Industry(symbol market.Symbol, day market.Date) string {
	return p.textAsOf(dataset.Industries, "industry", symbol, day)
}

// Listing returns when a stock was listed. Where securities lacks it, its first bar stands in, or failing that the day.
func (p *Panel) Listing(symbol market.Symbol, day market.Date) (listed market.Date, known bool) {
	securities := p.references[dataset.Securities].table
	if row, found := Find(securities.Ints("symbol"), symbol); found {
		return market.Date(securities.Ints("list_date")[row]), true
	}
	if first, seen := p.firstBars[symbol]; seen {
		return min(first, day), false
	}
	return day, false
}

// Listings returns Listing for one day, made quick for symbols that are asked for in order.
func (p *Panel) Listings(day market.Date) func(market.Symbol) (listed market.Date, known bool) {
	securities, cursor := p.references[dataset.Securities].table, 0
	symbols, dates := securities.Ints("symbol"), securities.Ints("list_date")
	return func(symbol market.Symbol) (market.Date, bool) {
		if Seek(symbols, &cursor, int64(symbol)) {
			return market.Date(dates[cursor]), true
		}
		return p.Listing(symbol, day)
	}
}

// LacksListings reports whether any stock that has had a bar is absent from securities.
func (p *Panel) LacksListings() bool {
	listed := p.references[dataset.Securities].rows()
	for symbol := range p.firstBars {
		if listed[symbol] == nil {
			return true
		}
	}
	return false
}

// MarketCap returns the close of a row of the day's bars times its total shares, or NaN.
func (p *Panel) MarketCap(day market.Date, row int) float64 {
	bars := p.Bars(day)
	shares := bars.TotalShares[row]
	if counts := p.references[dataset.ShareCounts]; !(shares > 0) {
		shares = math.NaN()
		if i, found := counts.asOf(bars.Symbols[row], day); found && counts.table.Numbers("total_shares")[i] > 0 {
			shares = counts.table.Numbers("total_shares")[i]
		}
	}
	return shares * bars.Close[row]
}
