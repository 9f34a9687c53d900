package service

import (
	"iter"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// dayReader reads datasets in order of date, keeping one piece of each in memory.
type dayReader struct {
	snapshot *store.Snapshot
	held     map[*dataset.Schema]heldPiece
}

type heldPiece struct {
	name  string
	table *dataset.Table
}

// candidates yields the days between two dates that may have bars.
func (r *dayReader) candidates(from, to market.Date) iter.Seq[market.Date] {
	var days []market.Date
	for _, piece := range slices.Concat(r.snapshot.Pieces(dataset.DailyBars), r.snapshot.Pieces(dataset.MinuteBars)) {
		for day := max(from, piece.First); day <= min(to, piece.Last); day++ {
			days = append(days, day)
		}
	}
	slices.Sort(days)
	return slices.Values(slices.Compact(days))
}

// between returns a dataset's records for dates that lie within one piece. An undated dataset is returned whole.
func (r *dayReader) between(schema *dataset.Schema, from, to market.Date) (*dataset.Table, error) {
	for _, piece := range r.snapshot.Pieces(schema) {
		if schema.IsFlow() && (piece.Last < from || piece.First > to) {
			continue
		}
		if r.held[schema].name != piece.Name {
			t, err := r.snapshot.Read(piece)
			if err != nil {
				return nil, err
			}
			r.held[schema] = heldPiece{piece.Name, t}
		}
		return r.held[schema].table.Between(from, to), nil
	}
	return dataset.NewTable(schema), nil
}
