package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/dailyalpha/dailyalpha/bench/qlibpeer"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const speedTarget = 20 // over Qlib

// cost is in seconds.
type cost struct{ Wall, CPU float64 }

func cpuSeconds() (float64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(), err
}

func measure(work func() error) (cost, error) {
	before, beforeErr := cpuSeconds()
	started := time.Now()
	err := work()
	wall := time.Since(started).Seconds()
	after, afterErr := cpuSeconds()
	return cost{wall, after - before}, errors.Join(err, beforeErr, afterErr)
}

func (b *bench) compareSpeed(ctx context.Context) error {
	reading, computing, stockDays, err := b.timeEngine()
	if err != nil {
		return err
	}
	var peers struct {
		Stocks, Sampled int
		Qlib, KunQuant  cost
	}
	if err := b.peer.Script(ctx, "bench/formulas/time_peers.py", b.history.days, &peers, strconv.Itoa(b.sample), filepath.Join(b.peer.Environment, "compiled")); err != nil {
		return err
	}
	qlibName := "Qlib, uncached, from its files"
	if peers.Sampled < peers.Stocks {
		qlibName += fmt.Sprintf(" (scaled from %d stocks)", peers.Sampled)
	}
	qlib, engine := peers.Qlib, cost{reading.Wall + computing.Wall, reading.CPU + computing.CPU}
	fmt.Printf("Alpha158 for %d stocks over %d days (%d bars); threads: %d\n", peers.Stocks, len(b.history.days), stockDays, b.threads)
	fmt.Printf("  %-56s %8s %8s %12s %11s\n", "", "wall s", "CPU s", "× Qlib wall", "× Qlib CPU")
	for _, row := range []struct {
		name string
		cost
	}{{qlibName, qlib}, {"engine, from Parquet", engine}, {"engine, from memory", computing}, {"KunQuant, compiled, float32, from memory", peers.KunQuant}} {
		fmt.Printf("  %-56s %8.2f %8.2f %12.1f %11.1f\n", row.name, row.Wall, row.CPU, qlib.Wall/row.Wall, qlib.CPU/row.CPU)
	}
	if qlib.Wall < speedTarget*engine.Wall {
		fmt.Fprintf(os.Stderr, "the engine missed its target of %d× Qlib\n", speedTarget)
	}
	return nil
}

// timeEngine computes the set a month at a time, as training and export do.
func (b *bench) timeEngine() (reading, computing cost, stockDays int, err error) {
	p := panelOf(b.history.securities)
	reading, err = measure(func() error {
		bars, err := qlibpeer.Read(dataset.DailyBars, filepath.Join(b.peer.Dir, "daily_bars.parquet"))
		if err == nil {
			p.Apply(bars)
		}
		return err
	})
	if err != nil {
		return reading, computing, 0, err
	}
	computing, err = measure(func() error {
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
