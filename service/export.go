package service

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/vix"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// Export hands part of a workspace to Emit, in order of date, as tables that all have the same columns.
type Export struct {
	Workspace *store.Workspace
	Settings  config.Settings
	From, To  market.Date
	Emit      func(*dataset.Table) error
	// Caveats says afterwards what was left out or degraded, a line each.
	Caveats []string
}

var (
	keyFields     = []dataset.Field{{Name: "date", Type: dataset.Date}, {Name: "symbol", Type: dataset.Symbol}}
	featureSchema = &dataset.Schema{Name: "features", Fields: keyFields, Open: true}
	perDaySchema  = &dataset.Schema{Name: "features", Fields: keyFields[:1], Open: true}
	labelSchema   = &dataset.Schema{Name: "labels", Fields: slices.Concat(keyFields,
		[]dataset.Field{{Name: "label"}, {Name: "known_on", Type: dataset.Date}})}
)

// Dataset exports stored records. index_states also gets the VIX and SKEW that option_quotes give.
func (e *Export) Dataset(ctx context.Context, schema *dataset.Schema) error {
	snapshot, err := e.Workspace.Snapshot()
	if err != nil {
		return err
	}
	switch {
	case schema == dataset.IndexStates:
		return e.indexStates(ctx, snapshot)
	case !schema.Open:
		return e.eachPiece(ctx, snapshot, schema, e.From, e.Emit)
	}
	// Pieces may differ in their further columns, and a file has one header.
	allColumns := dataset.NewTable(schema)
	if err := e.eachPiece(ctx, snapshot, schema, e.From, func(t *dataset.Table) error {
		allColumns = dataset.Concat(schema, allColumns, t.Slice(0, 0))
		return nil
	}); err != nil {
		return err
	}
	return e.eachPiece(ctx, snapshot, schema, e.From, func(t *dataset.Table) error { return e.Emit(dataset.Concat(schema, allColumns, t)) })
}

func (e *Export) eachPiece(ctx context.Context, snapshot *store.Snapshot, schema *dataset.Schema, from market.Date, visit func(*dataset.Table) error) error {
	for _, piece := range snapshot.Pieces(schema) {
		if schema.IsFlow() && (piece.Last < from || piece.First > e.To) {
			continue
		}
		t, err := snapshot.Read(piece)
		if err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), visit(t.Between(from, e.To))); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) indexStates(ctx context.Context, snapshot *store.Snapshot) error {
	states := dataset.NewTable(dataset.IndexStates)
	var skipped []error
	if err := e.eachPiece(ctx, snapshot, dataset.IndexStates, 0, func(whole *dataset.Table) error { // the rate may be older
		states = whole
		return nil
	}); err != nil {
		return err
	}
	if err := e.eachPiece(ctx, snapshot, dataset.OptionQuotes, e.From, func(quotes *dataset.Table) error {
		completed, why := vix.Complete(states, quotes, e.Settings.Features.MarketState)
		states, skipped = completed, append(skipped, why...)
		return nil
	}); err != nil {
		return err
	}
	if len(skipped) > 0 {
		e.Caveats = append(e.Caveats, fmt.Sprintf("%d days' options give no vix or skew; the first: %v", len(skipped), skipped[0]))
	}
	return e.Emit(states.Between(e.From, e.To))
}

// Features exports what models are given: a row for each stock, or for a set that is one for the whole day, a row a day.
func (e *Export) Features(ctx context.Context, set features.Set) error {
	names := set.Describe().Columns
	return e.sweep(func(sweep *Sweep) error {
		return sweep.Features(ctx, set, 0, func(u features.Universe, values features.Values) error {
			t := keyed(featureSchema, u)
			if set.Describe().PerDay {
				t = dataset.NewTable(perDaySchema)
				t.Append(u.Date)
			}
			for c, name := range names {
				column := make([]float64, t.Len())
				for row := range column {
					column[row] = float64(values.Data[row*len(names)+c])
				}
				t.Columns = append(t.Columns, &dataset.Column{Name: name, Numbers: column})
			}
			return e.Emit(t)
		})
	})
}

// Labels exports the labels of the stocks that have one, with the day on which they became known.
func (e *Export) Labels(ctx context.Context, of label.Label) error {
	return e.sweep(func(sweep *Sweep) error {
		return sweep.Labels(ctx, of, func(u features.Universe, labels []float64) error {
			known, _ := of.KnownOn(sweep.History.Panel.Calendar(), u.Date)
			t := keyed(labelSchema, u)
			t.Column("label").Numbers, t.Column("known_on").Ints = labels, slices.Repeat([]int64{int64(known)}, len(labels))
			return e.Emit(t.Filter(func(row int) bool { return !math.IsNaN(labels[row]) }))
		})
	})
}

func keyed(schema *dataset.Schema, u features.Universe) *dataset.Table {
	t := dataset.NewTable(schema)
	t.Column("date").Ints = slices.Repeat([]int64{int64(u.Date)}, len(u.Symbols))
	t.Column("symbol").Ints = dataset.Convert[int64](u.Symbols)
	return t
}

func (e *Export) sweep(work func(*Sweep) error) error {
	history, err := LoadHistory(e.Workspace)
	if err != nil {
		return err
	}
	sweep := &Sweep{History: history, Universe: e.Settings.Universe, From: e.From, To: e.To}
	err = work(sweep)
	e.Caveats = sweep.Caveats()
	return err
}
