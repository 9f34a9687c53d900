package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const speedTarget = 20 // over Qlib

func (b *bench) compareWithQlib(ctx context.Context) error {
	engine, err := b.timeFromParquet()
	if err != nil {
		return err
	}
	var peer struct {
		Stocks, Sampled int
		Qlib            harness.Cost
	}
	if err := b.peer.Script(ctx, "bench/formulas/time_qlib.py", b.history.days, &peer, strconv.Itoa(b.sample)); err != nil {
		return err
	}
	qlibName := "Qlib, uncached"
	if peer.Sampled < peer.Stocks {
		qlibName += fmt.Sprintf(" (scaled from %d stocks)", peer.Sampled)
	}
	fmt.Printf("Alpha158 from files for %d stocks over %d days; threads: %d\n", peer.Stocks, len(b.history.days), b.threads)
	fmt.Printf("  %-50s %9s %9s %14s\n", "", "wall s", "CPU s", "× engine wall")
	fmt.Printf("  %-50s %9.2f %9.2f %14.1f\n", "engine, from Parquet", engine.Wall, engine.CPU, 1.0)
	fmt.Printf("  %-50s %9.2f %9.2f %14.1f\n", qlibName, peer.Qlib.Wall, peer.Qlib.CPU, peer.Qlib.Wall/engine.Wall)
	if peer.Qlib.Wall < speedTarget*engine.Wall {
		fmt.Fprintf(os.Stderr, "the engine missed its target of %d× Qlib\n", speedTarget)
	}
	return nil
}

func (b *bench) timeFromParquet() (harness.Cost, error) {
	p := panelOf(b.history.securities)
	reading, err := harness.Measure(func() error {
		bars, err := harness.ReadTable(dataset.DailyBars, filepath.Join(b.peer.Dir, "daily_bars.parquet"))
		if err == nil {
			p.Apply(bars)
		}
		return err
	})
	if err != nil {
		return reading, err
	}
	computing, err := b.history.timeBatch(p)
	return reading.Plus(computing), err
}
