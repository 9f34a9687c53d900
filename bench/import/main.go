// Command import times "dailyalpha import" on ten simulated years, a CSV file for each stock, beside pandas reading
// the files and writing Parquet. Run it from the repository's root.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

//go:embed requirements.txt
var requirements []byte

func main() {
	stocks := flag.Int("stocks", 4000, "how many files the larger run has; the smaller has a tenth")
	write := flag.String("write", "", "only write the files, into this folder")
	harness.Main(func(ctx context.Context, scratch string) error {
		if *write != "" {
			const tenYears = 2432 // trading days
			simulated := sim.New(sim.Options{Seed: 1, Stocks: *stocks, Days: tenYears, Start: market.MustDate("2011-01-04")})
			return sim.WriteTushare(*write, simulated.Table(dataset.DailyBars))
		}
		return run(ctx, scratch, *stocks)
	})
}

// cost is what a whole process took.
type cost struct{ wall, cpu, megabytes float64 }

func (c cost) String() string {
	return fmt.Sprintf("%6.2f s, %6.2f s of CPU, %5.0f MB", c.wall, c.cpu, c.megabytes)
}

func measure(name string, args ...string) (cost, string, error) {
	command := exec.Command(name, args...)
	start := time.Now()
	output, err := command.CombinedOutput()
	if err != nil {
		return cost{}, "", fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	state := command.ProcessState
	peak := (&rig.Process{Cmd: command}).PeakMB()
	return cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak}, string(output), nil
}

func run(ctx context.Context, dir string, stocks int) error {
	peer, err := harness.InstallPython(ctx, "import", requirements)
	if err != nil {
		return err
	}
	python := peer.Interpreter
	binary := rig.Binary()
	if _, _, err := measure(python, "-c", "import pandas, pyarrow.parquet"); err != nil { // so that neither run waits for the disk
		return err
	}
	small, err := compare(binary, python, filepath.Join(dir, "small"), stocks/10)
	if err != nil {
		return err
	}
	large, err := compare(binary, python, filepath.Join(dir, "large"), stocks)
	if err != nil {
		return err
	}
	fmt.Printf("ten times the rows take %.1f× the time, %.1f× the CPU and %.1f× the memory\n",
		large.wall/small.wall, large.cpu/small.cpu, large.megabytes/small.megabytes)
	return nil
}

// compare returns the import's cost.
func compare(binary, python, dir string, stocks int) (ours cost, err error) {
	files, workspace, parquet := filepath.Join(dir, "files"), filepath.Join(dir, "workspace"), filepath.Join(dir, "bars.parquet")
	peer := filepath.Join("bench", "import", "with_pandas.py")
	// A child's peak memory is never below its parent's, so the simulator runs in a process of its own.
	if _, _, err := measure(os.Args[0], "-write", files, "-stocks", strconv.Itoa(stocks)); err != nil {
		return ours, err
	}
	syscall.Sync() // or the import's own fsync waits for these files
	ours, report, err := measure(binary, "--dir", workspace, "import", "daily_bars", files)
	if err != nil {
		return ours, err
	}
	fmt.Printf("%d simulated files, %s  %-14s %v\n", stocks, report[strings.LastIndex(report, "daily_bars: "):], "import", ours)
	for _, way := range [][2]string{{"tuned", "pandas, tuned"}, {"convert", "pandas"}} {
		theirs, _, err := measure(python, peer, way[0], files, parquet)
		if err != nil {
			return ours, err
		}
		fmt.Printf("  %-14s %v: import is %.1f× as fast, with %.1f× less CPU\n", way[1], theirs, theirs.wall/ours.wall, theirs.cpu/ours.cpu)
	}
	if _, _, err := measure(python, peer, "compare", parquet, workspace); err != nil {
		return ours, fmt.Errorf("%w%s", err, report)
	}
	fmt.Println("  the bars agree")
	return ours, nil
}
