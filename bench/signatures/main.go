// Command signatures checks the engine's log-signatures against iisignature and pysiglib, and times the close beside
// them: go run ./bench/signatures
package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
)

type bench struct {
	stocks, threads, rounds int
	dir                     string
	python                  harness.Python
}

func main() {
	var b bench
	flag.IntVar(&b.stocks, "stocks", 5400, "stocks to time")
	flag.IntVar(&b.threads, "threads", runtime.GOMAXPROCS(0), "threads for the engine and for each peer")
	flag.IntVar(&b.rounds, "rounds", 5, "timed runs of the engine and of pysiglib; the median is reported")
	harness.Main(b.run)
}

func (b *bench) run(ctx context.Context, scratch string) (err error) {
	if b.stocks < checkedStocks || b.threads < 1 || b.rounds < 1 {
		return fmt.Errorf("-stocks must be at least %d, and -threads and -rounds at least 1", checkedStocks)
	}
	runtime.GOMAXPROCS(b.threads)
	// iisignature is built from source, and does not declare that this needs numpy.
	if b.python, err = harness.InstallPython(ctx, "signatures", requirements, "--no-build-isolation-package", "iisignature"); err != nil {
		return err
	}
	b.dir = scratch
	m, err := newMarket(b.stocks)
	if err != nil {
		return err
	}
	ours, err := b.timeEngine(ctx, m)
	if err != nil {
		return err
	}
	paths, err := m.minutePaths()
	if err != nil {
		return err
	}
	if err := b.checkAgreement(ctx, m, paths, ours.streamed); err != nil {
		return err
	}
	return b.compareSpeed(ctx, paths, ours)
}
