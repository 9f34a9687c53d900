// Command evaluate checks ICs, group returns and turnover against alphalens-reloaded, and times both from files to answers.
// Run it from the repository's root: go run ./bench/evaluate
//
// Disagreement is a failure. A missed speed target is only reported, as it depends on the machine and its load.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/internal/pyenv"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/store"
)

const groups = 10

//go:embed requirements.txt
var requirements []byte

type bench struct {
	data, scores, dir string
	workspace         *store.Workspace
}

// timing is in seconds.
type timing struct{ Wall, CPU float64 }

// answer is what peer.py leaves. Preparing is the CPU time before alphalens is called.
type answer struct {
	timing
	Preparing float64
	Rows      int
	Dates     []market.Date
	Columns   map[string][]*float64
}

func main() {
	var b bench
	flag.StringVar(&b.data, "data", "../shared/data", "the real market data; the simulator stands in if it is absent")
	flag.StringVar(&b.scores, "scores", "", "a file of scores from 2017 to 2020 (default: a formula's)")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context) (err error) {
	python, err := pyenv.Environment{Name: "bench-evaluate", Requirements: requirements}.Install(ctx, os.Stderr)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "dailyalpha-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if err := b.prepare(ctx); err != nil {
		return err
	}
	result, ours, err := b.evaluate(ctx)
	if err != nil {
		return err
	}
	theirs, err := b.peer(ctx, python)
	if err != nil {
		return err
	}
	fmt.Printf("%d days, %d rows, %d groups; RankIC %.4f\n", result.Days, result.Rows.Used, groups, result.RankIC)
	fmt.Printf("dailyalpha  %6.2f s, %6.2f s of CPU\n", ours.Wall, ours.CPU)
	fmt.Printf("alphalens   %6.2f s, %6.2f s of CPU, of which %.2f s read the files and made labels in pandas\n", theirs.Wall, theirs.CPU, theirs.Preparing)
	fmt.Printf("ratio       %6.1f×,  %6.1f× in CPU (the goal is 10×)\n", theirs.Wall/ours.Wall, theirs.CPU/ours.CPU)
	return compare(result, theirs)
}

// evaluate does what "dailyalpha evaluate --scores FILE --brief" does.
func (b *bench) evaluate(ctx context.Context) (*evaluate.Result, timing, error) {
	debug.FreeOSMemory() // start as a new process would
	start, cpu := time.Now(), cpuSeconds()
	set, err := scores.Loader{Settings: config.Default()}.Load(ctx, scores.Source{File: filepath.Join(b.dir, "scores.parquet")})
	if err != nil {
		return nil, timing{}, err
	}
	result, err := evaluate.Run(ctx, b.workspace, set, evaluate.Options{Universe: config.Default().Universe, Groups: groups, Brief: true})
	return result, timing{time.Since(start).Seconds(), cpuSeconds() - cpu}, err
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func (b *bench) peer(ctx context.Context, python string) (a answer, err error) {
	command := exec.CommandContext(ctx, python, filepath.Join("bench", "evaluate", "peer.py"), b.dir, strconv.Itoa(label.Return10.Horizon), strconv.Itoa(groups))
	if err := pyenv.RunLogged(command, os.Stderr); err != nil {
		return a, fmt.Errorf("peer.py: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(b.dir, "result.json"))
	if err == nil {
		err = json.Unmarshal(text, &a)
	}
	return a, err
}
