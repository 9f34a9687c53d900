// Command optimiser solves real rebalances beside cvxpy with Clarabel, and prints the risk model's bias statistics.
// Run it from the repository's root: go run ./bench/optimiser -dir WORKSPACE
package main

import (
	"context"
	"errors"
	"flag"
	"runtime"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

type bench struct {
	dir      string
	from, to market.Date
	problems int
}

func main() {
	var b bench
	flag.StringVar(&b.dir, "dir", "", "a workspace with the real data imported, and the default signal scored between the dates")
	flag.TextVar(&b.from, "from", market.MustDate("2017-01-03"), "the close at which the portfolios are first bought")
	flag.TextVar(&b.to, "to", market.MustDate("2020-12-31"), "the last close")
	flag.IntVar(&b.problems, "problems", 100, "how many of the later rebalances to compare, half from each recipe")
	harness.Main(b.run)
}

func (b *bench) run(ctx context.Context, _ string) error {
	if b.dir == "" || b.problems < 0 {
		return errors.New("-dir must name a workspace, and -problems must not be negative")
	}
	workspace := store.Open(b.dir)
	set, err := scores.Loader{
		Workspace: workspace, Settings: config.Default(), From: b.from, To: b.to,
		Start: func() (service.Setup, error) {
			return service.Setup{}, errors.New(`some of the days have no final; run "dailyalpha score" on them first`)
		},
	}.Load(ctx, scores.Source{})
	if err != nil {
		return err
	}
	history, err := service.LoadHistory(workspace)
	if err != nil {
		return err
	}
	funds := newFunds()
	if err := walk(ctx, history, set.Days, funds); err != nil {
		return err
	}
	printBias(funds)
	if b.problems == 0 {
		return nil
	}
	runtime.GOMAXPROCS(1) // as for the peer
	return compare(ctx, sample(funds, b.problems))
}

// sample takes rebalances evenly from each recipe's.
func sample(funds []*fund, n int) (chosen []rebalance) {
	for recipe, name := range []string{config.Weekly, config.Monthly} {
		var all []rebalance
		for _, f := range funds {
			if f.Rebalance == name {
				all = append(all, f.rebalances...)
			}
		}
		for i, wanted := 0, min(len(all), (n+recipe)/2); i < wanted; i++ {
			chosen = append(chosen, all[i*len(all)/wanted])
		}
	}
	return chosen
}
