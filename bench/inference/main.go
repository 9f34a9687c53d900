// Command inference times the engine's inference against stock ONNX Runtime and LightGBM, and checks that they agree.
// Run it from the repository's root: go run ./bench/inference
//
// Disagreement is a failure. A missed speed target is only reported, as it depends on the machine and its load.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/trainer"
)

const (
	marketSize  = 5400
	speedTarget = 2.0 // over stock ONNX Runtime as one batch, at marketSize
	agreement   = 1e-5
)

var (
	sizes  = []int{300, marketSize, 20_000}
	window = bundle.Input{Name: "window30", FeatureSet: "window30", Fingerprint: "bench", Shape: []int{30, 6}}
)

type bench struct {
	threads, rounds int
	dir, python     string
	runtime         *inference.Runtime
}

func main() {
	var b bench
	flag.IntVar(&b.threads, "threads", runtime.GOMAXPROCS(0), "threads for the engine and for each peer")
	flag.IntVar(&b.rounds, "rounds", 9, "timed runs of each; the median is reported")
	flag.Func("stocks", "time only this many stocks", func(text string) error {
		stocks, err := strconv.ParseUint(text, 10, 20)
		sizes = []int{max(1, int(stocks))}
		return err
	})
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
	if b.threads < 1 || b.rounds < 1 {
		return errors.New("-threads and -rounds must be at least 1")
	}
	if err := b.setUp(ctx); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "dailyalpha-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if _, err := b.script(ctx, "export.py", b.dir); err != nil {
		return err
	}
	fmt.Printf("%s; threads: %d; median of %d runs, in ms\n", b.runtime.Fingerprint(), b.threads, b.rounds)
	for _, kind := range []string{"gru", "agru"} {
		if err := b.compareNetwork(ctx, kind); err != nil {
			return fmt.Errorf("%s: %w", kind, err)
		}
	}
	return b.compareTrees(ctx)
}

// setUp installs the library and the trainer, unless the environment points at others.
func (b *bench) setUp(ctx context.Context) (err error) {
	if os.Getenv(ortlib.Variable) == "" {
		if _, err := ortlib.Install(ctx, false, os.Stderr); err != nil {
			return err
		}
	}
	if b.python, err = trainer.Python(); err != nil {
		if b.python, err = trainer.Setup(ctx, os.Stderr); err != nil {
			return err
		}
	}
	b.runtime, err = inference.NewRuntime(inference.Options{Threads: b.threads})
	return err
}

func (b *bench) script(ctx context.Context, name string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, b.python, append([]string{"-B", filepath.Join("bench", "inference", name)}, args...)...)
	command.Env = append(os.Environ(), "PYTHONPATH=trainer")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run this from the repository's root", name, err)
	}
	return output, nil
}

// load makes a bundle of an exported model and loads it as the engine would. It returns the graph's file too.
func (b *bench) load(kind string) (*inference.Model, []byte, error) {
	dir := filepath.Join(b.dir, kind)
	seed := bundle.Seed{Seed: 1, Graph: bundle.File{Name: "seed-1.onnx"}, Probes: bundle.File{Name: "seed-1.probes.json"}}
	day := market.MustDate("2021-01-04")
	err := bundle.Write(dir, bundle.Manifest{
		Model: kind, Kind: kind, Label: "none", FirstDate: day, Inputs: []bundle.Input{window},
		Seeds: []bundle.Seed{seed}, Training: bundle.Training{LabelsKnownOn: day - 1},
	})
	if err != nil {
		return nil, nil, err
	}
	opened, err := bundle.Open(os.DirFS(dir))
	if err != nil {
		return nil, nil, err
	}
	graph, err := opened.ReadGraph(opened.Seeds[0])
	if err != nil {
		return nil, nil, err
	}
	model, err := b.runtime.Load(opened)
	return model, graph, err
}
