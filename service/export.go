package service

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// Export hands part of a workspace to Emit, in order of date, as tables that all have the same columns.
type Export struct {
	Workspace *store.Workspace
	Universe  config.Universe
	From, To  market.Date
	Emit      func(*dataset.Table) error
	// LeftOut is told why a day has no features or labels.
	LeftOut func(error)
}

var (
	keyFields     = []dataset.Field{{Name: "date", Type: dataset.Date}, {Name: "symbol", Type: dataset.Symbol}}
	featureSchema = &dataset.Schema{Name: "features", Fields: keyFields, Open: true}
	labelSchema   = &dataset.Schema{Name: "labels", Fields: slices.Concat(keyFields,
		[]dataset.Field{{Name: "label"}, {Name: "known_on", Type: dataset.Date}})}
)

// Dataset exports stored records.
func (e Export) Dataset(ctx context.Context, schema *dataset.Schema) error {
	snapshot, err := e.Workspace.Snapshot()
	if err != nil {
		return err
	}
	each := func(visit func(*dataset.Table) error) error {
		for _, piece := range snapshot.Pieces(schema) {
			if schema.IsFlow() && (piece.Last < e.From || piece.First > e.To) {
				continue
			}
			t, err := snapshot.Read(piece)
			if err != nil {
				return err
			}
			if err := cmp.Or(ctx.Err(), visit(t.Between(e.From, e.To))); err != nil {
				return err
			}
		}
		return nil
	}
	if !schema.Open {
		return each(e.Emit)
	}
	// Pieces may differ in their further columns, and a file has one header.
	allColumns := dataset.NewTable(schema)
	if err := each(func(t *dataset.Table) error {
		allColumns = dataset.Concat(schema, allColumns, t.Slice(0, 0))
		return nil
	}); err != nil {
		return err
	}
	return each(func(t *dataset.Table) error { return e.Emit(dataset.Concat(schema, allColumns, t)) })
}

// Features exports what models are given.
func (e Export) Features(ctx context.Context, set features.Set) error {
	names := set.Describe().Columns
	return e.eachUniverse(ctx, ReachOf(set), func(p *panel.Panel, u features.Universe) (*dataset.Table, error) {
		values, err := features.ComputeOne(set, p, u)
		if err != nil {
			return nil, err
		}
		t := keyed(featureSchema, u)
		for c, name := range names {
			column := make([]float64, len(u.Symbols))
			for s := range column {
				column[s] = float64(values.Data[s*len(names)+c])
			}
			t.Extend(name).Numbers = column
		}
		return t, nil
	})
}

// Labels exports the labels of the stocks that have one, with the day on which they became known.
func (e Export) Labels(ctx context.Context, of label.Label) error {
	return e.eachUniverse(ctx, Reach{Back: 1, Ahead: of.Lag()}, func(p *panel.Panel, u features.Universe) (*dataset.Table, error) {
		labels, err := of.Compute(p, u)
		if err != nil {
			return nil, err
		}
		known, _ := of.KnownOn(p.Calendar(), u.Date)
		t := keyed(labelSchema, u)
		t.Column("label").Numbers, t.Column("known_on").Ints = labels, slices.Repeat([]int64{int64(known)}, len(labels))
		return t.Filter(func(row int) bool { return !math.IsNaN(labels[row]) }), nil
	})
}

func keyed(schema *dataset.Schema, u features.Universe) *dataset.Table {
	t := dataset.NewTable(schema)
	t.Column("date").Ints = slices.Repeat([]int64{int64(u.Date)}, len(u.Symbols))
	t.Column("symbol").Ints = dataset.Convert[int64](u.Symbols)
	return t
}

func (e Export) eachUniverse(ctx context.Context, reach Reach, compute func(*panel.Panel, features.Universe) (*dataset.Table, error)) error {
	history, err := LoadHistory(e.Workspace)
	if err != nil {
		return err
	}
	return history.Walk(ctx, e.From, e.To, reach, func(days market.Calendar) error {
		for _, day := range days {
			var t *dataset.Table
			u, err := features.UniverseOn(history.Panel, day, e.Universe)
			if err == nil {
				t, err = compute(history.Panel, u)
			}
			if err == nil {
				err = e.Emit(t)
			}
			if errors.Is(err, panel.ErrHistory) {
				e.LeftOut(err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}
