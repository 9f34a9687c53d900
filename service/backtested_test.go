package service_test

import (
	"maps"
	"reflect"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/research/backtest"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
)

func TestTargetsAreTheBacktestsOrders(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 5, Stocks: 100, Days: 80})
	days, bars := simulated.Days[55:], panel.New()
	bars.Apply(simulated.Table(dataset.DailyBars))
	members := dataset.NewTable(dataset.IndexWeights)
	for _, symbol := range bars.Bars(days[0]).Symbols[:80] {
		members.Append(days[0], "own", symbol, 1.0/80)
	}
	setup := service.SetupWithFund(t, append(simulated.Until(market.MaxDate), members)...)
	settings, names := &setup.Settings, []string{"top20", "top5", "weekly", "monthly"}
	settings.Portfolio.Strategies["top20"] = config.Strategy{Rule: config.TopRule, Rebalance: config.Weekly, Stocks: 20, Turnover: 0.4}
	settings.Portfolio.Capital, settings.Targets.Accounts = 5e6, nil
	batch := service.Batch{Setup: setup, From: days[0], To: days[len(days)-2]}
	must.Do(batch.Run(t.Context()))
	result := must.Get(backtest.Backtest{
		Settings: *settings, KeepUnscored: true,
		Scores:   must.Get(scores.Loader{Workspace: setup.Workspace, Settings: *settings, From: batch.From, To: batch.To}.Load(t.Context(), scores.Source{Signal: config.DefaultSignal})),
		Variants: must.Get(backtest.Grid{Strategies: names, Indices: []string{"own"}}.Variants(settings.Portfolio)),
	}.Run(t.Context(), must.Get(service.LoadHistory(setup.Workspace))))

	entries := map[string][]backtest.Entry{}
	batch.Settings.Targets.Accounts = map[string]config.Account{}
	for i, name := range names {
		entries[name] = result.Runs[i].Entries
		batch.Settings.Targets.Accounts[name] = config.Account{Signal: config.DefaultSignal, Strategy: name, Index: "own", Allow: []string{"degraded"}}
		must.Do(service.Store(setup.Workspace, holdingsFrom(name, entries[name], days, market.ToFen(result.Capital))))
	}
	statuses, orders := map[string]map[target.Status]int{}, map[string]int{}
	batch.Targets.Committed = func(p target.Publication) {
		got, want := map[market.Symbol]int64{}, map[market.Symbol]int64{}
		for _, position := range p.Positions {
			if position.Shares != position.Held {
				got[position.Symbol] = position.Shares - position.Held
			}
		}
		for _, e := range entries[p.Account] {
			if sign := map[backtest.Kind]int64{backtest.Buy: 1, backtest.Sell: -1}[e.Kind]; e.Date == p.TradeDate && sign != 0 {
				want[e.Symbol] = sign * e.Ordered
			}
		}
		// On an ex-date the backtest's broker resizes the order.
		today, next := bars.Bars(p.Date), bars.Bars(p.TradeDate)
		for row, cursor := 0, 0; row < len(today.Symbols); row++ {
			if symbol := today.Symbols[row]; panel.Seek(next.Symbols, &cursor, symbol) && next.PreClose[cursor] != today.Close[row] {
				delete(got, symbol)
				delete(want, symbol)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s on %s is %s %v, and the backtest orders %v; %s", p.Account, p.TradeDate, p.Status, got, want, p.WhyBlocked())
		}
		if statuses[p.Account] == nil {
			statuses[p.Account] = map[target.Status]int{}
		}
		statuses[p.Account][p.Status]++
		orders[p.Account] += len(want)
	}
	must.Do(batch.Run(t.Context()))
	weekly := map[target.Status]int{target.Trade: 6, target.Hold: 18}
	want := map[string]map[target.Status]int{"top20": weekly, "weekly": weekly, "top5": {target.Trade: 24}, "monthly": {target.Trade: 2, target.Hold: 22}}
	if t.Logf("orders compared: %v", orders); !reflect.DeepEqual(statuses, want) || min(orders["top20"], orders["top5"], orders["weekly"], orders["monthly"]) < 20 {
		t.Errorf("the days are %v, with the orders %v", statuses, orders)
	}
}

// holdingsFrom returns what a desk would report at each close, had it traded as a ledger did.
func holdingsFrom(account string, entries []backtest.Entry, days market.Calendar, cash market.Fen) *dataset.Table {
	t, shares := dataset.NewTable(dataset.Holdings), map[market.Symbol]int64{}
	for _, day := range days {
		for ; len(entries) > 0 && entries[0].Date <= day; entries = entries[1:] {
			shares[entries[0].Symbol] += entries[0].Shares
			cash += entries[0].Cash
		}
		for symbol, count := range shares {
			t.Append(day, account, symbol, float64(count))
		}
		t.Append(day, account, market.Cash, cash.Yuan())
	}
	return t
}
