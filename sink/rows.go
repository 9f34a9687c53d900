package sink

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/column/orderedmap"

	"github.com/dailyalpha/dailyalpha/market/run"
)

const (
	keyColumns  = "date, signal, kind, published_at, run_id, expires_at"
	scoresTable = "scores (" + keyColumns + ", symbol, score, rank, spread, deviation, model_scores)"
	runsTable   = "runs (" + keyColumns + `, definition, as_of, stocks, coverage, missing, degraded, degraded_details, provider,
model_names, model_versions, model_bundles, model_starters, model_shadows, model_weights, model_icirs, model_ics)`
)

// keyOf returns the values of keyColumns. The driver stores the day that a time has in its own zone,
// so dates go as midnight UTC.
func (s *clickHouseSink) keyOf(p run.Publication) []any {
	expiry := lastDate.UTC()
	if at := p.PublishedAt.Add(s.previewRetention); p.Kind == run.Preview && at.Before(expiry) {
		expiry = at
	}
	return []any{p.Date.UTC(), p.Signal, string(p.Kind), p.PublishedAt, p.ID, expiry}
}

func (s *clickHouseSink) insertScores(ctx context.Context, p run.Publication) error {
	key, models := s.keyOf(p), slices.Sorted(maps.Keys(p.ModelScores))
	var row []any
	return s.insert(ctx, scoresTable, len(p.Symbols), func(i int) []any {
		var deviation *float64
		if len(p.Deviation) > 0 {
			deviation = &p.Deviation[i]
		}
		modelScores := new(orderedmap.Map[string, float64])
		for _, model := range models {
			modelScores.Put(model, p.ModelScores[model][i])
		}
		row = append(append(row[:0], key...), p.Symbols[i].String(), p.Scores[i], p.Ranks[i], p.Spread[i], deviation, modelScores)
		return row
	})
}

func (s *clickHouseSink) insertRun(ctx context.Context, p run.Publication) error {
	missing := make([]string, len(p.Missing))
	for i, symbol := range p.Missing {
		missing[i] = symbol.String()
	}
	row := append(s.keyOf(p), p.Definition, p.AsOf, uint32(len(p.Symbols)), p.Coverage, missing,
		fieldOf(p.Degraded, func(d run.Degradation) string { return string(d.Reason) }),
		fieldOf(p.Degraded, func(d run.Degradation) string { return d.Detail }),
		p.Provider,
		fieldOf(p.Models, func(m run.Model) string { return m.Name }),
		fieldOf(p.Models, func(m run.Model) time.Time { return m.Version.UTC() }),
		fieldOf(p.Models, func(m run.Model) string { return m.Bundle }),
		fieldOf(p.Models, func(m run.Model) bool { return m.Starter }),
		fieldOf(p.Models, func(m run.Model) bool { return m.Shadow }),
		fieldOf(p.Models, func(m run.Model) float64 { return m.Weight }),
		fieldOf(p.Models, func(m run.Model) float64 { return m.ICIR }),
		fieldOf(p.Models, func(m run.Model) uint32 { return uint32(m.ICs) }),
	)
	return s.insert(ctx, runsTable, 1, func(int) []any { return row })
}

func fieldOf[Item, Field any](items []Item, field func(Item) Field) []Field {
	fields := make([]Field, len(items))
	for i, item := range items {
		fields[i] = field(item)
	}
	return fields
}

// insert sends the rows as one block, which ClickHouse stores whole or not at all if it falls in one partition.
func (s *clickHouseSink) insert(ctx context.Context, table string, count int, row func(int) []any) error {
	if count == 0 {
		return nil
	}
	batch, err := s.conn.PrepareBatch(ctx, "INSERT INTO "+s.schema.Database()+"."+table)
	if err != nil {
		return err
	}
	for i := range count {
		if err := batch.Append(row(i)...); err != nil {
			return errors.Join(err, batch.Abort())
		}
	}
	return batch.Send()
}
