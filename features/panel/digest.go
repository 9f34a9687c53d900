package panel

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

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
					digest = records.digest()
				}
				parts = append(parts, digest)
			}
		}
	}
	if schema == dataset.Calendar {
		known = market.MaxDate
	}
	if !schema.IsFlow() {
		parts = append(parts, uint64(known), p.references[schema].digestUpTo(known))
	}
	return combine(parts)
}

// digestUpTo is asked about the same dates again and again, as each vote goes over its ICs' days.
func (r *reference) digestUpTo(day market.Date) uint64 {
	records := r.table.Between(0, day)
	digest, known := r.digests.Load(records.Len())
	if !known {
		digest = digestOf(records)
		r.digests.Store(records.Len(), digest)
	}
	return digest.(uint64)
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
