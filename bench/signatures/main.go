// Command signatures checks the engine's log-signatures against iisignature and pysiglib, and times the close beside
// them: go run ./bench/signatures
//
// Disagreement is a failure. A missed speed target is only reported, as it depends on the machine and its load.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
)

type bench struct {
	stocks, threads, rounds int
	dir, python             string
}

func main() {
	var b bench
	flag.IntVar(&b.stocks, "stocks", 5400, "stocks to time")
	flag.IntVar(&b.threads, "threads", runtime.GOMAXPROCS(0), "threads for the engine and for each peer")
	flag.IntVar(&b.rounds, "rounds", 5, "timed runs of the engine and of pysiglib; the median is reported")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := b.run(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "bench/signatures:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.stocks < checkedStocks || b.threads < 1 || b.rounds < 1 {
		return fmt.Errorf("-stocks must be at least %d, and -threads and -rounds at least 1", checkedStocks)
	}
	runtime.GOMAXPROCS(b.threads)
	if b.python, err = installPeers(ctx); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "dailyalpha-signatures-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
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
