package panel

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Bars are the stocks that traded on a day, in symbol order, with prices as traded.
type Bars struct {
	Symbols                                          []market.Symbol
	Open, High, Low, Close, PreClose, Volume, Amount []float64
	TotalShares                                      []float64
	ST, Revisions                                    []int64
	digest                                           uint64
}

var noBars = &Bars{}

// newBars leaves out bars without volume: a suspension is the same whether the vendor sends one or not.
func newBars(t *dataset.Table) *Bars {
	volume := t.Numbers("volume")
	t = t.Filter(func(row int) bool { return volume[row] > 0 })
	return &Bars{
		Symbols: dataset.Convert[market.Symbol](t.Ints("symbol")),
		Open:    t.Numbers("open"), High: t.Numbers("high"), Low: t.Numbers("low"), Close: t.Numbers("close"),
		PreClose: t.Numbers("pre_close"), Volume: t.Numbers("volume"), Amount: t.Numbers("amount"),
		TotalShares: t.Numbers("total_shares"), ST: t.Ints("st"), Revisions: t.Ints(dataset.Revision),
		digest: digestOf(t),
	}
}

// Bars returns the day's bars, which may be none.
func (p *Panel) Bars(day market.Date) *Bars {
	if bars := p.bars[day]; bars != nil {
		return bars
	}
	return noBars
}

// VWAP returns amount / volume, or without an amount the mean of high, low and close.
func (b *Bars) VWAP(row int) (price float64, exact bool) {
	if math.IsNaN(b.Amount[row]) {
		return (b.High[row] + b.Low[row] + b.Close[row]) / 3, false
	}
	return b.Amount[row] / b.Volume[row], true
}

// Digest returns a hash that changes whenever a dataset's records for the days do. For reference data it covers
// all records up to the last of the days, and for the calendar and the securities, which are known ahead, all.
// A day's minute bars give the same hash as their summary. A preview's hash leaves out what it may not see.
func (p *Panel) Digest(schema *dataset.Schema, days market.Calendar) uint64 {
	parts := make([]uint64, 0, 2*len(days)+1)
	known := market.Date(0)
	for i, day := range days {
		previous := day - 1
		if i > 0 {
			previous = days[i-1]
		}
		parts = append(parts, uint64(day))
		if p.IsPreview(day) && (schema == dataset.IndexStates || schema == dataset.OptionQuotes) {
			continue
		}
		switch known = day; {
		case schema == dataset.DailyBars:
			parts = append(parts, p.Bars(day).digest)
		case schema == dataset.MinuteBars:
			parts = append(parts, p.digestMinutes(day))
		case schema.IsFlow():
			for dated := previous + 1; dated <= day; dated++ { // exposures may be dated on a holiday
				var digest uint64
				if records := p.flows[schema][int64(dated)]; records != nil {
					digest = digestOf(records)
				}
				parts = append(parts, digest)
			}
		}
	}
	if schema == dataset.Calendar {
		known = market.MaxDate
	}
	if !schema.IsFlow() {
		parts = append(parts, uint64(known), digestOf(p.references[schema].table.Between(0, known)))
	}
	return combine(parts)
}

func combine(parts []uint64) uint64 { return xxh3.Hash(arrow.Uint64Traits.CastToBytes(parts)) }

func digestOf(t *dataset.Table) uint64 {
	var digest uint64
	for _, column := range t.Columns {
		if column.Name == dataset.Revision { // it only chose among records
			continue
		}
		digest = xxh3.HashStringSeed(column.Name, digest)
		digest = xxh3.HashSeed(arrow.Float64Traits.CastToBytes(column.Numbers), digest)
		digest = xxh3.HashSeed(arrow.Int64Traits.CastToBytes(column.Ints), digest)
		for _, text := range column.Texts {
			digest = xxh3.HashStringSeed(text, digest)
		}
	}
	return digest
}
