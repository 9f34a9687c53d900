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
	printRow("dailyalpha score", batch, "")
	printRow(winner.title, winner.cost, fmt.Sprintf("scores differ by at most %.1e", winner.Difference))
	printRatio(batch, winner.cost)
	return nil
}

// compareCloses returns the faster peer.
func (b *bench) compareCloses(ctx context.Context) (winner *peer, err error) {
	costs, stocks, err := b.engineCloses()
	if err != nil {
		return nil, err
	}
	fmt.Printf("One close, from the day's bars to voted scores: %d stocks, %d threads, the median of %d days\n", stocks, runtime.GOMAXPROCS(0), closes)
	printRow("engine", median(costs), "")
	for _, p := range []*peer{
		{bench: b, name: "onnxruntime", title: "NumPy, ONNX Runtime"},
		{bench: b, name: "torch", title: "NumPy, PyTorch, LightGBM"},
	} {
		if err := p.closes(ctx); err != nil {
			return nil, err
		}
		printRow(p.title, p.cost, fmt.Sprintf("scores differ by at most %.1e; best tiles %s", p.Difference, p.Tiles))
		if winner == nil || p.cost.Wall < winner.cost.Wall {
			winner = p
		}
	}
	printRatio(median(costs), winner.cost)
	return winner, nil
}

func median(costs []harness.Cost) harness.Cost {
	var wall, cpu []float64
	for _, cost := range costs {
		wall, cpu = append(wall, cost.Wall), append(cpu, cost.CPU)
	}
	return harness.Cost{Wall: crosssection.Median(wall), CPU: crosssection.Median(cpu)}
}

func printRow(title string, cost harness.Cost, note string) {
	fmt.Printf("  %-26s %8.3f s %8.3f s of CPU  %s\n", title, cost.Wall, cost.CPU, note)
}

func printRatio(ours, theirs harness.Cost) {
	ratio, verdict := theirs.Wall/ours.Wall, "met"
	if ratio < target {
		verdict = "missed"
	}
	fmt.Printf("  the engine is %.2f× as fast as the faster peer, with %.2f× less CPU: the target of %g× is %s\n", ratio, theirs.CPU/ours.CPU, target, verdict)
}
