// Command close times baseline10 on a simulated market, for one close and for a year of end-of-day batch, beside
// NumPy with stock ONNX Runtime and NumPy with PyTorch and LightGBM. Run it from the repository's root.
// The peers' features are in NumPy, which makes them several times as fast as Polars does.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	icDays      = 70 // the first vote needs the models' scores of so many earlier days
	historyDays = icDays + 30
	closes      = 15
	target      = 2.0
)

//go:embed requirements.txt
var requirements []byte

var (
	listed = flag.Int("listed", 6680, "stocks in the market, of which about 5,400 are scored on the last day")
	days   = flag.Int("days", 243, "trading days in the batch")
)

type bench struct {
	scratch, workspace string
	simulated          *sim.Market
	python             harness.Python
}

func main() { harness.Main(measure) }

func measure(ctx context.Context, scratch string) (err error) {
	if *days < icDays+closes {
		return fmt.Errorf("-days is %d, and the closes need the scores of %d", *days, icDays+closes)
	}
	b := &bench{scratch: scratch, workspace: filepath.Join(scratch, "workspace")}
	if b.python, err = harness.InstallPython(ctx, "close", requirements); err != nil {
		return err
	}
	b.python.Env = []string{"OPENBLAS_NUM_THREADS=1"} // NumPy's own idle threads would spin on the pool's cores
	if _, err := ortlib.Install(ctx, false, os.Stderr); err != nil {
		return err
	}
	b.simulated = sim.New(sim.Options{Seed: 9, Stocks: *listed, Days: historyDays + *days})
	if err := service.Store(store.Open(b.workspace), b.simulated.Until(market.MaxDate)...); err != nil {
		return err
	}
	batch, err := b.engineBatch(ctx)
	if err != nil {
		return err
	}
	winner, err := b.compareCloses(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("\n%d days of batch, from files to written scores, with the ICs of %d days before; only the faster peer runs\n", *days, icDays)
	if err := winner.batch(ctx); err != nil {
		return err
	}
	fmt.Printf("  %-36s %6.1f s\n", "dailyalpha score", batch)
	fmt.Printf("  %-36s %6.1f s   scores differ by at most %.1e\n", winner.title, winner.seconds, winner.Difference)
	printRatio(winner.seconds / batch)
	return nil
}

// compareCloses returns the faster peer.
func (b *bench) compareCloses(ctx context.Context) (winner *peer, err error) {
	times, stocks, err := b.engineCloses()
	if err != nil {
		return nil, err
	}
	fmt.Printf("One close, from the day's bars to voted scores: %d stocks, %d threads, the median of %d days\n", stocks, runtime.GOMAXPROCS(0), closes)
	fmt.Printf("  %-36s %6.0f ms\n", "engine", 1000*crosssection.Median(times))
	for _, p := range []*peer{
		{bench: b, name: "onnxruntime", title: "NumPy, ONNX Runtime"},
		{bench: b, name: "torch", title: "NumPy, PyTorch, LightGBM"},
	} {
		if err := p.closes(ctx); err != nil {
			return nil, err
		}
		fmt.Printf("  %-36s %6.0f ms  scores differ by at most %.1e; best tiles %s\n", p.title, 1000*p.seconds, p.Difference, p.Tiles)
		if winner == nil || p.seconds < winner.seconds {
			winner = p
		}
	}
	printRatio(winner.seconds / crosssection.Median(times))
	return winner, nil
}

func printRatio(ratio float64) {
	verdict := "met"
	if ratio < target {
		verdict = "missed"
	}
	fmt.Printf("  the engine is %.2f× as fast as the faster peer: the target of %g× is %s\n", ratio, target, verdict)
}
