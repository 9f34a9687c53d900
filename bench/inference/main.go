// Command inference times GRUs and trees in the engine and in its peers, and checks that they agree.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/trainer"
)

const marketSize = 5400

var (
	sizes  = []int{300, marketSize, 54_000}
	window = bundle.Input{Name: "window30", FeatureSet: "window30", Fingerprint: "bench", Shape: []int{30, 6}}
	//go:embed requirements.txt
	requirements []byte
)

type bench struct {
	threads, rounds   int
	dir               string
	runtime           *inference.Runtime
	trainer, openVINO *peerProcess
}

func main() {
	var b bench
	flag.IntVar(&b.threads, "threads", runtime.GOMAXPROCS(0), "threads for the engine and for each peer")
	flag.IntVar(&b.rounds, "rounds", 15, "timed runs of each, and a third as many on larger markets; the median is reported")
	flag.Func("stocks", "time only this many stocks", func(text string) error {
		stocks, err := strconv.ParseUint(text, 10, 20)
		sizes = []int{max(1, int(stocks))}
		return err
	})
	harness.Main(b.run)
}

func (b *bench) run(ctx context.Context, scratch string) (err error) {
	if b.dir = scratch; b.threads < 1 || b.rounds < 1 {
		return errors.New("-threads and -rounds must be at least 1")
	}
	if os.Getenv(ortlib.Variable) == "" {
		if _, err := ortlib.Install(ctx, false, os.Stderr); err != nil {
			return err
		}
	}
	if b.runtime, err = inference.NewRuntime(inference.Options{Threads: b.threads}); err != nil {
		return err
	}
	ctx, endPeers := context.WithCancel(ctx)
	defer endPeers()
	if err := b.startPeers(ctx); err != nil {
		return err
	}
	fmt.Printf("%s; threads: %d; median ms, with each peer's best tile in brackets\n", b.runtime.Fingerprint(), b.threads)
	for _, job := range jobs {
		if err := b.compare(ctx, job); err != nil {
			return fmt.Errorf("%s: %w", job.model, err)
		}
	}
	return nil
}

func (b *bench) startPeers(ctx context.Context) (err error) {
	fitting := harness.Python{Env: []string{"PYTHONPATH=trainer", "PYTHONDONTWRITEBYTECODE=1"}}
	if fitting.Interpreter, err = trainer.Python(); err != nil {
		if fitting.Interpreter, err = trainer.Setup(ctx, os.Stderr); err != nil {
			return err
		}
	}
	// OpenVINO's only other dependency reports its use.
	openVINO, err := harness.InstallPython(ctx, "openvino", requirements, "--no-deps")
	if err != nil {
		return err
	}
	if _, err := fitting.Run(ctx, "bench/inference/export.py", b.dir); err != nil {
		return err
	}
	if b.trainer, err = b.startPeer(ctx, fitting); err != nil {
		return err
	}
	b.openVINO, err = b.startPeer(ctx, openVINO)
	return err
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
