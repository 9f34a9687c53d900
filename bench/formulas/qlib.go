package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const speedTarget = 20 // over Qlib

func (b *bench) compareSpeed(ctx context.Context) error {
	reading, computing, stockDays, err := b.timeEngine()
	if err != nil {
		return err
	}
	var peers struct {
		Stocks, Sampled int
		Qlib, KunQuant  harness.Cost
	}
	if err := b.peer.Script(ctx, "bench/formulas/time_peers.py", b.history.days, &peers, strconv.Itoa(b.sample), filepath.Join(b.peer.Environment, "compiled")); err != nil {
		return err
	}
	qlibName := "Qlib, uncached, from its files"
	if peers.Sampled < peers.Stocks {
		qlibName += fmt.Sprintf(" (scaled from %d stocks)", peers.Sampled)
	}
	qlib, engine := peers.Qlib, harness.Cost{Wall: reading.Wall + computing.Wall, CPU: reading.CPU + computing.CPU}
	fmt.Printf("Alpha158 for %d stocks over %d days (%d bars); threads: %d\n", peers.Stocks, len(b.history.days), stockDays, b.threads)
	fmt.Printf("  %-56s %8s %8s %12s %11s\n", "", "wall s", "CPU s", "× Qlib wall", "× Qlib CPU")
	for _, row := range []struct {
		name string
		harness.Cost
	}{{qlibName, qlib}, {"engine, from Parquet", engine}, {"engine, from memory", computing}, {"KunQuant, compiled, float32, from memory", peers.KunQuant}} {
		fmt.Printf("  %-56s %8.2f %8.2f %12.1f %11.1f\n", row.name, row.Wall, row.CPU, qlib.Wall/row.Wall, qlib.CPU/row.CPU)
	}
	if qlib.Wall < speedTarget*engine.Wall {
		fmt.Fprintf(os.Stderr, "the engine missed its target of %d× Qlib\n", speedTarget)
	}
	return nil
}

// timeEngine computes the set a month at a time, as training and export do.
func (b *bench) timeEngine() (reading, computing harness.Cost, stockDays int, err error) {
	p := panelOf(b.history.securities)
	reading, err = harness.Measure(func() error {
		bars, err := harness.ReadTable(dataset.DailyBars, filepath.Join(b.peer.Dir, "daily_bars.parquet"))
		if err == nil {
			p.Apply(bars)
		}
		return err
	})
	if err != nil {
		return reading, computing, 0, err
	}
	computing, err = harness.Measure(func() error {
		set, err := new(sets.Catalog).Named("alpha158")
		if err != nil {
			return err
		}
		for month := scoredFrom; month <= scoredTo; month = month.MonthEnd() + 1 {
			universes, err := everyStock(p, b.history.days.Between(month, month.MonthEnd()))
			if err != nil {
				return err
			}
			if _, err := set.Compute(p, universes); err != nil {
				return err
			}
			for _, u := range universes {
				stockDays += len(u.Symbols)
			}
		}
		return nil
	})
	return reading, computing, stockDays, err
}
