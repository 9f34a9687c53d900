package backtest

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

var simulated = sim.New(sim.Options{Seed: 3, Stocks: 120, Days: 110, Start: market.MustDate("2023-10-09")})

func workspaceOf(t *testing.T, tables ...*dataset.Table) *store.Workspace {
	workspace := store.Open(t.TempDir())
	tx := workspace.Begin()
	for _, table := range tables {
		must.Do(tx.Append(table))
	}
	must.Get(tx.Commit())
	return workspace
}

// backtestOf trades on a week's reversal, with top100 cut to 20 stocks.
func backtestOf(t *testing.T, workspace *store.Workspace, grid Grid) (*Result, error) {
	settings := config.Default()
	settings.Portfolio.Capital = 5e6
	settings.Portfolio.Strategies["top20"] = config.Strategy{Rule: config.TopRule, Rebalance: config.Weekly, Stocks: 20, Turnover: 0.4}
	set := must.Get(scores.Loader{Workspace: workspace, Settings: settings, From: simulated.Days[10]}.Load(t.Context(), scores.Source{Formula: "Ref($close, 5) / $close"}))
	variants := must.Get(grid.Variants(settings.Portfolio))
	return Backtest{Settings: settings, Scores: set, Variants: variants}.Run(t.Context(), must.Get(service.LoadHistory(workspace)))
}

func TestBacktestsOnASimulatedMarket(t *testing.T) {
	workspace := workspaceOf(t, simulated.Until(market.MaxDate)...)
	grid := Grid{Strategies: []string{"top20", "top5"}, Indices: []string{"000906.SH"}, Turnovers: []float64{0.2, 0.6}}
	result := must.Get(backtestOf(t, workspace, grid))
	slow, fast, top5 := result.Runs[0], result.Runs[1], result.Runs[2]

	t.Run("the entries add up to the equity, and never overdraw", func(t *testing.T) {
		bars, closes := simulated.Table(dataset.DailyBars), map[market.Symbol]market.Fen{}
		for row, code := range bars.Ints("symbol") {
			closes[market.Symbol(code)] = market.ToFen(bars.Numbers("close")[row])
		}
		for _, run := range result.Runs {
			cash, stock, shares := market.ToFen(result.Capital), market.Fen(0), map[market.Symbol]int64{}
			for _, e := range run.Entries {
				cash, stock = cash+e.Cash, stock+market.Fen(e.Shares)*closes[e.Symbol]
				if shares[e.Symbol] += e.Shares; cash < 0 || shares[e.Symbol] < 0 || e.Kind == Buy && e.Symbol.Lot().Buy(e.Shares) != e.Shares {
					t.Fatalf("%s: %+v leaves %s yuan and %d shares", run.Name, e, cash, shares[e.Symbol])
				}
			}
			if total := run.Equity.Yuan()/result.Capital - 1; cash+stock != run.Equity || math.Abs(total-run.Returns.Total) > 1e-12 {
				t.Errorf("%s: the entries give %s, the run %s and a return of %v", run.Name, cash+stock, run.Equity, run.Returns.Total)
			}
			if years := (1+run.Years[0].Returns.Total)*(1+run.Years[1].Returns.Total) - 1; math.Abs(years-run.Returns.Total) > 1e-12 {
				t.Errorf("%s: the years give %v, and the whole %v", run.Name, years, run.Returns.Total)
			}
		}
	})
	t.Run("turnover follows its limit", func(t *testing.T) {
		if math.Abs(slow.RebalanceTurnover-0.2) > 0.03 || math.Abs(fast.RebalanceTurnover-0.6) > 0.06 {
			t.Errorf("limits of 0.2 and 0.6 gave %v and %v", slow.RebalanceTurnover, fast.RebalanceTurnover)
		}
	})
	t.Run("top5 sells nothing within five days of buying", func(t *testing.T) {
		bought, soonest := map[market.Symbol]market.Date{}, math.MaxInt
		for _, e := range top5.Entries {
			if e.Kind == Buy && e.Shares > 0 {
				bought[e.Symbol] = e.Date
			} else if e.Kind == Sell {
				soonest = min(soonest, len(simulated.Days.Between(bought[e.Symbol]+1, e.Date)))
			}
		}
		if soonest != 5 {
			t.Errorf("the soonest sale came after %d days", soonest)
		}
	})
	t.Run("the index's return is that of its closes", func(t *testing.T) {
		levels := simulated.Table(dataset.IndexStates).Numbers("value")
		if got, want := slow.Daily.Index[0], levels[11]/levels[10]-1; result.From != simulated.Days[11] || got != want {
			t.Errorf("on %s it is %v, want %v on %s", result.From, got, want, simulated.Days[11])
		}
	})
	t.Run("a run is the same alone as beside others", func(t *testing.T) {
		alone := must.Get(backtestOf(t, workspace, Grid{Strategies: []string{"top20"}, Turnovers: []float64{0.6}}))
		if !reflect.DeepEqual(alone.Runs[0].Entries, fast.Entries) {
			t.Error("the entries differ")
		}
	})
	t.Run("later data changes no earlier day", func(t *testing.T) {
		early := must.Get(backtestOf(t, workspaceOf(t, simulated.Until(simulated.Days[60])...), grid))
		for i, run := range early.Runs {
			if len(run.Daily.Equity) != 50 || !slices.Equal(run.Daily.Equity, result.Runs[i].Daily.Equity[:50]) {
				t.Errorf("%s differs over its %d days", run.Name, len(run.Daily.Equity))
			}
		}
	})
}

func TestAMissingDayIsRefusedAndNotTakenForDividends(t *testing.T) {
	bars := simulated.Table(dataset.DailyBars).Between(0, simulated.Days[25])
	gapped := bars.Filter(func(row int) bool { return bars.Date(row) != simulated.Days[15] })
	_, err := backtestOf(t, workspaceOf(t, gapped, simulated.Table(dataset.Securities)), Grid{Strategies: []string{"top20"}})
	must.Fail(t, err, "missing between", simulated.Days[14].String())
}
