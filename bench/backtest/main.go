// Command backtest runs a top-100 strategy here and in Qlib, compares the accounts day by day, and times both.
// Run it from the repository's root: go run ./bench/backtest
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/bench/qlibpeer"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/backtest"
)

const (
	speedTarget = 20
	// tolerance is for the equity on any day. Qlib keeps adjusted prices as float32, holds fractions of shares after a
	// dividend, and trades STAR stocks in hundreds, so a few orders differ by a lot.
	tolerance = 1e-3
)

func main() {
	data := flag.String("data", "../shared/data", "the real market data")
	year := flag.Int("year", 2020, "the year to trade")
	harness.Main(func(ctx context.Context, scratch string) error { return run(ctx, scratch, *data, *year) })
}

// account is one of Qlib's runs, in yuan.
type account struct {
	Equity []float64
	Fees   float64
}

func run(ctx context.Context, scratch, data string, year int) error {
	if _, err := os.Stat(data); err != nil {
		fmt.Printf("skipped: there is no real data in %s\n", data)
		return nil
	}
	peer, err := qlibpeer.Start(ctx, scratch, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	e, err := prepare(ctx, peer, data, year)
	if err != nil {
		return err
	}
	var result *backtest.Result
	ours, err := harness.Measure(func() (err error) {
		result, err = e.backtest(ctx)
		return err
	})
	if err != nil {
		return err
	}
	rules := e.settings.Portfolio
	_, duty := market.StampDuty(result.From)
	rate := rules.Costs.Commission + rules.Costs.Slippage
	text, err := json.Marshal(map[string]any{
		"Stocks": stocks, "Swaps": swaps, "Capital": rules.Capital, "VolumeShare": rules.VolumeShare, "OnPurchases": rate, "OnSales": rate + duty,
	})
	if err != nil {
		return err
	}
	var qlib struct {
		Loading, Trading             harness.Cost
		TopRule, TopkDropoutStrategy account
	}
	if err := peer.Script(ctx, "bench/backtest/run_qlib.py", result.Dates, &qlib, string(text)); err != nil {
		return err
	}
	own := result.Runs[0]
	if len(qlib.TopRule.Equity) != own.Days || len(qlib.TopkDropoutStrategy.Equity) != own.Days {
		return fmt.Errorf("the engine traded on %d days, and Qlib on %d", own.Days, len(qlib.TopRule.Equity))
	}
	fmt.Printf("top %d, up to %d swaps a day, %s to %s: %d orders\n", stocks, swaps, result.From, result.To, own.Orders)
	fmt.Printf("%-26s %16s %14s %12s\n", "", "final equity", "fees", "largest gap")
	fmt.Printf("%-26s %16.2f %14.2f\n", "dailyalpha", own.Equity.Yuan(), own.Fees.Total().Yuan())
	gap := compare("Qlib, the same rule", qlib.TopRule, own)
	compare("Qlib, TopkDropoutStrategy", qlib.TopkDropoutStrategy, own)
	wall, cpu := qlib.Loading.Wall+qlib.Trading.Wall, qlib.Loading.CPU+qlib.Trading.CPU
	fmt.Printf("from files to results: dailyalpha %.2f s (CPU %.2f s), Qlib %.1f s (CPU %.1f s, of which %.1f s loading)\n",
		ours.Wall, ours.CPU, wall, cpu, qlib.Loading.CPU)
	fmt.Printf("%.0f× as fast, and %.0f× by CPU time; the target is %d×\n", wall/ours.Wall, cpu/ours.CPU, speedTarget)
	if !(gap <= tolerance) {
		return fmt.Errorf("under the same rule the equities differ by %.2g, more than %g", gap, tolerance)
	}
	return nil
}

// compare prints a run of Qlib's, and returns its largest relative distance from the engine's equity.
func compare(name string, theirs account, own backtest.Run) (gap float64) {
	for day, equity := range own.Daily.Equity {
		gap = max(gap, math.Abs(theirs.Equity[day]/equity.Yuan()-1))
	}
	fmt.Printf("%-26s %16.2f %14.2f %11.4f%%\n", name, theirs.Equity[own.Days-1], theirs.Fees, 100*gap)
	return gap
}
