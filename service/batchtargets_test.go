package service

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/sink"
)

func TestEachReasonBlocksTargetsUnlessItIsAllowed(t *testing.T) {
	a, fresh, marker := stock(t, 0), holdingsOn(today, 1e6), dataset.NewTable(dataset.EndOfDay)
	marker.Append(today, 1000)
	with := func(values ...any) *dataset.Table {
		held := holdingsOn(today, 1e6)
		held.Append(append([]any{today, fund}, values...)...)
		return held
	}
	type tables = []*dataset.Table
	everything := []string{"stale_holdings", "degraded", "starter_models"}
	for name, c := range map[string]struct {
		tables           tables
		allow            []string
		blocked, allowed target.Reason
	}{
		"stale":                   {tables{holdingsOn(days[2], 1e6)}, []string{"degraded"}, target.StaleHoldings, ""},
		"stale and allowed":       {tables{holdingsOn(days[2], 1e6)}, []string{"stale_holdings"}, "", target.StaleHoldings},
		"only later holdings":     {tables{holdingsOn(tomorrow, 1e6)}, everything, target.NoHoldings, ""},
		"degraded":                {tables{fresh, marker}, []string{"no_amount"}, target.Degraded, ""},
		"that degradation passes": {tables{fresh, marker}, []string{"missing_bars", "low_coverage"}, "", target.Degraded},
		"any degradation passes":  {tables{fresh, marker}, []string{"degraded"}, "", target.Degraded},
		"no cash":                 {tables{holdingsOn(today, 0, a).Slice(0, 1)}, everything, target.BadHoldings, ""},
		"a debt":                  {tables{holdingsOn(today, -1, a)}, everything, target.BadHoldings, ""},
		"a short":                 {tables{with(a, -100.0)}, everything, target.BadHoldings, ""},
		"part of a share":         {tables{with(a, 0.5)}, everything, target.BadHoldings, ""},
		"more sellable than held": {tables{with(a, 100.0, 200.0)}, everything, target.BadHoldings, ""},
		"nothing to invest":       {tables{holdingsOn(today, 0)}, everything, target.Failed, ""},
	} {
		t.Run(name, func(t *testing.T) {
			setup := SetupWithFund(t, append(simulated.Until(today), c.tables...)...)
			setup.Settings.Targets.Accounts[fund] = config.Account{Signal: signal, Strategy: "five", Allow: c.allow}
			got := targetsOn(setup, today)
			only := func(objections []target.Objection) target.Reason {
				if all := slices.Compact(reasonsOf(objections)); len(all) == 1 {
					return all[0]
				}
				return ""
			}
			if isBlocked := c.blocked != ""; only(got.Blocked) != c.blocked || only(got.Allowed) != c.allowed ||
				(got.Status == target.Blocked) != isBlocked || (len(got.Positions) == 0) != isBlocked {
				t.Errorf("got %+v", got.Set)
			}
		})
	}
}

func TestHoldingsThatCannotBeJudgedStayAsTheyAreFlagged(t *testing.T) {
	halted, st, etf := stock(t, 0), stock(t, 1), market.NewSymbol(510300, market.SH)
	tables, lastClose := simulated.Until(today), 0.0
	for i, table := range tables {
		if table.Schema != dataset.DailyBars && table.Schema != dataset.DailyStatus {
			continue
		}
		table = table.Filter(func(row int) bool { return table.Ints("symbol")[row] != int64(halted) || table.Date(row) < days[3] })
		table = dataset.Concat(table.Schema, table) // a copy
		for row, code := range table.Ints("symbol") {
			if code == int64(st) {
				table.Ints("st")[row] = 1
			} else if code == int64(halted) && table.Schema == dataset.DailyBars {
				lastClose = table.Numbers("close")[row]
			}
		}
		tables[i] = table
	}
	setup := SetupWithFund(t, append(tables, holdingsOn(today, 1e6, halted, st, etf))...)
	setup.Settings.Targets.Accounts[fund] = config.Account{Signal: signal, Strategy: "five", Allow: []string{"degraded"}}
	got, flags := targetsOn(setup, today), map[market.Symbol]string{}
	for _, p := range got.Positions {
		if p.Held > 0 {
			flags[p.Symbol] = p.Flag
		}
		if p.Held > 0 && p.Shares != p.Held || p.Symbol == halted && (p.Price != lastClose || lastClose == 0) {
			t.Errorf("got %+v, with a last close of %v", p, lastClose)
		}
	}
	if want := (map[market.Symbol]string{halted: "suspended", st: "unscored", etf: "unpriced"}); !reflect.DeepEqual(flags, want) {
		t.Errorf("got %+v", got.Set)
	}
}

func TestLaterHoldingsAndBarsLeaveEarlierTargetsAlone(t *testing.T) {
	held := holdingsOn(today, 1e6, stock(t, 0))
	setup := SetupWithFund(t, append(simulated.Until(today), held)...)
	first := targetsOn(setup, today)
	must.Do(Store(setup.Workspace, append(simulated.Until(market.MaxDate), holdingsOn(tomorrow, 5e6, stock(t, 1)))...))
	if scoreDay(setup, today); len(targetsIn(setup)) != 1 || first.Status != target.Trade {
		t.Errorf("got %+v", targetsIn(setup))
	}
}

func TestAFailureOfTargetsStopsNoScoringAndIsMadeUpFor(t *testing.T) {
	setup, orders, out := SetupWithFund(t, simulated.Until(days[70])...), &memoryTargets{}, &memorySink{name: config.KafkaSink}
	setup.Settings.Targets.Accounts[fund] = config.Account{Signal: signal, Strategy: "weekly", Index: "absent", Allow: []string{"stale_holdings"}}
	must.Do(Store(setup.Workspace, holdingsOn(today, 1e6)))
	batch := Batch{Setup: setup, From: days[55], To: days[70], Sinks: []sink.Sink{out}, Targets: BatchTargets{Sinks: []sink.Targets{orders}}}
	orders.down.Store(true)
	if must.Fail(t, batch.Run(t.Context()), "targets for fund", "will be sent"); len(out.finals()) != 16 {
		t.Fatalf("the sink has %d finals", len(out.finals()))
	}
	orders.down.Store(false)
	must.Do(batch.Run(t.Context()))
	if got := orders.all(); len(got) != 16 || !strings.Contains(got[0].WhyBlocked(), `failed: index_weights has no members of "absent"`) {
		t.Errorf("the sink has %d sets, the first %+v", len(got), got[0].Header)
	}
}
