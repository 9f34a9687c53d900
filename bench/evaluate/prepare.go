package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

// formula is reversal and low turnover. It has hardly any ties.
const formula = "-Mean($close / $vwap - 1, 5) - Mean($turnover, 10)"

var from, to = market.MustDate("2017-01-01"), market.MustDate("2020-12-31")

// prepare leaves the same market in a workspace and, for pandas, in Parquet files of just the columns that it needs.
func (b *bench) prepare(ctx context.Context) error {
	b.workspace = store.Open(filepath.Join(b.dir, "workspace"))
	if err := b.fill(); err != nil {
		return err
	}
	export := func(schema *dataset.Schema, name string, columns ...string) error {
		_, err := tablefile.Create(filepath.Join(b.dir, name), func(emit func(*dataset.Table) error) error {
			e := service.Export{Workspace: b.workspace, To: to, Emit: func(t *dataset.Table) error {
				return emit(&dataset.Table{Schema: t.Schema, Columns: slices.DeleteFunc(slices.Clone(t.Columns), func(c *dataset.Column) bool {
					return !slices.Contains(columns, c.Name)
				})})
			}}
			return e.Dataset(ctx, schema)
		})
		return err
	}
	return errors.Join(
		export(dataset.DailyBars, "bars.parquet", "date", "symbol", "high", "low", "close", "pre_close", "volume", "amount", "st"),
		export(dataset.Securities, "securities.parquet", "symbol", "list_date"),
		b.writeScores(ctx))
}

func (b *bench) fill() error {
	if _, err := os.Stat(b.data); errors.Is(err, fs.ErrNotExist) {
		fmt.Printf("%s is absent, so the market is simulated\n", b.data)
		m := sim.New(sim.Options{Seed: 1, Stocks: 3500, Days: 970, Start: from + 2})
		return service.Store(b.workspace, m.Table(dataset.Securities), m.Table(dataset.DailyBars))
	}
	var years []string
	for year := from.UTC().Year(); year <= to.UTC().Year(); year++ {
		years = append(years, filepath.Join(b.data, "daily_bars", fmt.Sprint(year, ".parquet")))
	}
	bars, barsErr := harness.ReadTable(dataset.DailyBars, years...)
	securities, err := harness.ReadTable(dataset.Securities, filepath.Join(b.data, "securities.csv"))
	if err := errors.Join(barsErr, err); err != nil {
		return err
	}
	return service.Store(b.workspace, securities, bars)
}

func (b *bench) writeScores(ctx context.Context) error {
	source := scores.Source{File: b.scores}
	if b.scores == "" {
		source.Formula = formula
	}
	set, err := scores.Loader{Workspace: b.workspace, Settings: config.Default(), From: from, To: to}.Load(ctx, source)
	if err != nil {
		return err
	}
	return harness.WriteTables(b.dir, harness.ScoresTable(set.Days))
}
