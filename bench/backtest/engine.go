package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/bench/qlibpeer"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/research/backtest"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	stocks, swaps = 100, 10
	// The week's losers are often at a limit, and so try the rules hard.
	formula = "Ref($close, 5) / $close"
)

// engine is this side of the comparison.
type engine struct {
	workspace *store.Workspace
	settings  config.Settings
	scores    string // a file
}

// prepare imports the data, and gives Qlib the same bars and scores. None of that is timed.
func prepare(ctx context.Context, peer qlibpeer.Peer, data string, year int) (*engine, error) {
	e := &engine{store.Open(filepath.Join(peer.Dir, "workspace")), config.Default(), filepath.Join(peer.Dir, "scores.parquet")}
	e.settings.Portfolio.Costs.MinCommission = 0 // Qlib would apply it to the sum of all fees
	barsOf := func(year int) string { return filepath.Join(data, "daily_bars", fmt.Sprint(year, ".parquet")) }
	tables := map[*dataset.Schema]*dataset.Table{}
	for schema, paths := range map[*dataset.Schema][]string{
		dataset.DailyBars:    {barsOf(year - 1), barsOf(year)},
		dataset.Securities:   {filepath.Join(data, "securities.csv")},
		dataset.IndexStates:  {filepath.Join(data, "index_states.csv")},
		dataset.IndexWeights: {filepath.Join(data, "index_weights.parquet")},
	} {
		table, err := harness.ReadTable(schema, paths...)
		if err != nil {
			return nil, err
		}
		tables[schema] = table
	}
	if err := service.Store(e.workspace, slices.Collect(maps.Values(tables))...); err != nil {
		return nil, err
	}
	from := market.NewDate(year, time.January, 1)
	set, err := scores.Loader{Workspace: e.workspace, Settings: e.settings, From: from}.Load(ctx, scores.Source{Formula: formula})
	if err != nil {
		return nil, err
	}
	table := harness.ScoresTable(set.Days[:len(set.Days)-2]) // Qlib's calendar must go a day beyond its last trades
	return e, peer.Export(tables[dataset.DailyBars].Between(from, market.MaxDate), tables[dataset.Securities], table)
}

// backtest does what the command does, from reading the files on.
func (e *engine) backtest(ctx context.Context) (*backtest.Result, error) {
	set, err := scores.Loader{Workspace: e.workspace, Settings: e.settings}.Load(ctx, scores.Source{File: e.scores})
	if err != nil {
		return nil, err
	}
	history, err := service.LoadHistory(e.workspace)
	if err != nil {
		return nil, err
	}
	daily := e.settings.Portfolio.Strategies["top100"]
	daily.Rebalance, daily.Stocks, daily.Turnover = config.Daily, stocks, 2.0*swaps/stocks
	variant := backtest.Variant{Name: "top", Settings: daily, Strategy: portfolio.Top(daily)}
	return backtest.Backtest{Settings: e.settings, Scores: set, Variants: []backtest.Variant{variant}}.Run(ctx, history)
}
