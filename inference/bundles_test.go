package inference_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

const steps, channels, hidden = 10, 6, 32

var (
	window = bundle.Input{Name: "window", FeatureSet: "window", Fingerprint: "1", Shape: []int{steps, channels}}
	mood   = bundle.Input{Name: "mood", FeatureSet: "market", Fingerprint: "1", Shape: []int{1, hidden}, PerDay: true}
)

// recipe describes a test bundle of two seeds: a GRU over a window, shifted by an input for the whole day.
type recipe struct {
	demean   bool // subtracts the batch's mean, so that stocks interact
	declared bool // the manifest's StocksInteract
	tamper   func(probes []bundle.Probe)
}

func names(list ...string) []string { return list }

func (r recipe) graph(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	model := onnx.New(17,
		[]onnx.Value{{Name: "window", Dims: []int64{onnx.Open, steps, channels}}, {Name: "mood", Dims: []int64{1, 1, hidden}}},
		[]onnx.Value{{Name: "score"}, {Name: "deviation"}})
	model.Initializers = []onnx.Tensor{
		onnx.FloatTensor("w", inferencetest.Normal(random, 3*hidden*channels, 0.3), 1, 3*hidden, channels),
		onnx.FloatTensor("r", inferencetest.Normal(random, 3*hidden*hidden, 0.2), 1, 3*hidden, hidden),
		onnx.FloatTensor("head", inferencetest.Normal(random, hidden, 0.2), hidden, 1),
		onnx.IntTensor("flat", []int64{-1}, 1),
	}
	raw := "score"
	if r.demean {
		raw = "raw"
	}
	model.Nodes = []onnx.Node{
		onnx.NewNode("Transpose", names("window"), names("x"), onnx.Ints("perm", 1, 0, 2)),
		onnx.NewNode("GRU", names("x", "w", "r"), names("", "last"), onnx.Int("hidden_size", hidden), onnx.Int("linear_before_reset", 1)),
		onnx.NewNode("Add", names("last", "mood"), names("shifted")),
		onnx.NewNode("MatMul", names("shifted", "head"), names("column")),
		onnx.NewNode("Reshape", names("column", "flat"), names(raw)),
	}
	if r.demean {
		model.Nodes = append(model.Nodes,
			onnx.NewNode("ReduceMean", names(raw), names("mean")), onnx.NewNode("Sub", names(raw, "mean"), names("score")))
	}
	model.Nodes = append(model.Nodes, onnx.NewNode("Softplus", names("score"), names("deviation")))
	return model.Encode()
}

func randomInputs(stocks int) map[string][]float32 {
	random := rand.New(rand.NewPCG(uint64(stocks), 1))
	return map[string][]float32{
		window.Name: inferencetest.Normal(random, window.Len(stocks), 1),
		mood.Name:   inferencetest.Normal(random, mood.Len(stocks), 1),
	}
}

// reference runs the unchanged graph on the CPU as one batch of random inputs.
func reference(t *testing.T, graph []byte, stocks int) bundle.Probe {
	t.Helper()
	_, err := session.LoadLibrary(inferencetest.Library(t))
	must.Do(err)
	s, err := session.Open(graph, names("window", "mood"), names("score", "deviation"), session.Options{Threads: 1})
	must.Do(err)
	p := bundle.Probe{Stocks: stocks, Inputs: randomInputs(stocks), Score: make([]float32, stocks), Deviation: make([]float32, stocks)}
	rows := []int64{int64(stocks)}
	err = s.Run([]session.Tensor{
		{Dims: []int64{rows[0], steps, channels}, Values: p.Inputs["window"]},
		{Dims: []int64{1, 1, hidden}, Values: p.Inputs["mood"]},
	}, []session.Tensor{{Dims: rows, Values: p.Score}, {Dims: rows, Values: p.Deviation}})
	must.Do(errors.Join(err, s.Close()))
	return p
}

// write returns the bundle and its folder.
func (r recipe) write(t *testing.T) (*bundle.Bundle, string) {
	t.Helper()
	dir := t.TempDir()
	manifest := bundle.Manifest{
		Model: "gru", Kind: "gru", Label: "test", FirstDate: market.MustDate("2021-01-04"), StocksInteract: r.declared,
		Inputs: []bundle.Input{window, mood}, Outputs: bundle.Outputs{Deviation: "deviation"},
		Training: bundle.Training{LabelsKnownOn: market.MustDate("2020-12-31")},
	}
	for number := range 2 {
		graph := r.graph(uint64(number))
		probes := []bundle.Probe{reference(t, graph, 3), reference(t, graph, 8)}
		if r.tamper != nil && number == 1 {
			r.tamper(probes)
		}
		text, err := json.Marshal(probes)
		must.Do(err)
		seed := bundle.Seed{Seed: number}
		seed.Graph.Name, seed.Probes.Name = fmt.Sprint(number, ".onnx"), fmt.Sprint(number, ".json")
		must.Do(os.WriteFile(filepath.Join(dir, seed.Graph.Name), graph, 0o600))
		must.Do(os.WriteFile(filepath.Join(dir, seed.Probes.Name), text, 0o600))
		manifest.Seeds = append(manifest.Seeds, seed)
	}
	return rewrite(t, dir, manifest), dir
}

func rewrite(t *testing.T, dir string, manifest bundle.Manifest) *bundle.Bundle {
	t.Helper()
	must.Do(bundle.Write(dir, manifest))
	b, err := bundle.Open(os.DirFS(dir))
	must.Do(err)
	return b
}

func newRuntime(t testing.TB, threads int) *inference.Runtime {
	t.Helper()
	rt, err := inference.NewRuntime(inference.Options{Library: inferencetest.Library(t), Threads: threads})
	must.Do(err)
	return rt
}

func (r recipe) load(t *testing.T, rt *inference.Runtime) *inference.Model {
	t.Helper()
	b, _ := r.write(t)
	model, err := rt.Load(b)
	must.Do(err)
	t.Cleanup(model.Close)
	return model
}

// checkAgainstReference compares both outputs of both seeds with the unchanged graph's.
func (r recipe) checkAgainstReference(t *testing.T, model *inference.Model, stocks int) {
	t.Helper()
	got, err := model.Predict(randomInputs(stocks), stocks)
	must.Do(err)
	for seed := range 2 {
		want := reference(t, r.graph(uint64(seed)), stocks)
		for i := range stocks {
			gap := max(math.Abs(float64(got.Scores[seed][i]-want.Score[i])), math.Abs(float64(got.Deviations[seed][i]-want.Deviation[i])))
			if math.IsNaN(gap) || gap > 1e-5 {
				t.Fatalf("%d stocks, seed %d: stock %d differs by %g", stocks, seed, i, gap)
			}
		}
	}
}
