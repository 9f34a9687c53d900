// Command evaluate checks ICs, group returns and turnover against alphalens-reloaded, and times both.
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
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/internal/pyenv"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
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

// answer is what with_alphalens.py leaves. Only Measuring is alphalens's own work.
type answer struct {
	Reading, Labelling, Measuring timing
	Rows                          int
	Dates                         []market.Date
	Columns                       map[string][]*float64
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
	result, fromFiles, inMemory, err := b.evaluate(ctx)
	if err != nil {
		return err
	}
	theirs, err := b.peer(ctx, python)
	if err != nil {
		return err
	}
	fmt.Printf("%d days, %d rows, %d groups; RankIC %.4f. The goal is 10×.\n", result.Days, result.Rows.Used, groups, result.RankIC)
	printRatio("labels and statistics, from bars and scores in memory", inMemory, theirs.Labelling, theirs.Measuring)
	printRatio("the same, with the peer's labels given for nothing", inMemory, theirs.Measuring)
	printRatio("from Parquet files to answers", fromFiles, theirs.Reading, theirs.Labelling, theirs.Measuring)
	return compare(result, theirs)
}

func printRatio(work string, ours timing, steps ...timing) {
	var theirs timing
	for _, step := range steps {
		theirs = timing{theirs.Wall + step.Wall, theirs.CPU + step.CPU}
	}
	fmt.Printf("%-54s %5.2f s against %5.2f s: %4.1f×; CPU %5.2f s against %5.2f s: %4.1f×\n",
		work, ours.Wall, theirs.Wall, theirs.Wall/ours.Wall, ours.CPU, theirs.CPU, theirs.CPU/ours.CPU)
}

// evaluate does what "dailyalpha evaluate --scores FILE --brief" does, and then again with everything read beforehand.
func (b *bench) evaluate(ctx context.Context) (result *evaluate.Result, fromFiles, inMemory timing, err error) {
	options := evaluate.Options{Universe: config.Default().Universe, Groups: groups, Brief: true}
	stop := startClock()
	set, scoresErr := scores.Loader{Settings: config.Default()}.Load(ctx, scores.Source{File: filepath.Join(b.dir, "scores.parquet")})
	history, err := service.LoadHistory(b.workspace)
	if err = errors.Join(scoresErr, err); err != nil {
		return
	}
	if result, err = evaluate.Run(ctx, history, set, options); err != nil {
		return
	}
	fromFiles = stop()
	if err = history.Cover(from, to, service.Reach{Back: 1}); err != nil {
		return
	}
	stop = startClock()
	_, err = evaluate.Run(ctx, history, set, options)
	return result, fromFiles, stop(), err
}

func startClock() (stop func() timing) {
	runtime.GC() // of earlier work
	start, cpu := time.Now(), cpuSeconds()
	return func() timing { return timing{time.Since(start).Seconds(), cpuSeconds() - cpu} }
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func (b *bench) peer(ctx context.Context, python string) (a answer, err error) {
	command := exec.CommandContext(ctx, python, filepath.Join("bench", "evaluate", "with_alphalens.py"), b.dir, strconv.Itoa(label.Return10.Horizon), strconv.Itoa(groups))
	if err := pyenv.RunLogged(command, os.Stderr); err != nil {
		return a, fmt.Errorf("with_alphalens.py: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(b.dir, "result.json"))
	if err == nil {
		err = json.Unmarshal(text, &a)
	}
	return a, err
}
