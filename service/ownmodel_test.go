package service_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/window30"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

var ownMarket = sim.New(sim.Options{Seed: 2, Stocks: 60, Start: market.MustDate("2024-08-01"), Days: 60})

// ownGraph is a user's model: window30's fourth column, flat and as a column, and then whatever its nodes make of "x".
type ownGraph struct {
	dims      []int64 // of the input
	nodes     []onnx.Node
	reference func(x []float64) // does the same in place
}

func ownNode(op, inputs, output string, attributes ...onnx.Attribute) onnx.Node {
	return onnx.NewNode(op, strings.Fields(inputs), strings.Fields(output), attributes...)
}

func (g ownGraph) encode() []byte {
	if g.dims == nil {
		g.dims = []int64{onnx.Open, 180}
	}
	if g.nodes == nil {
		g.nodes = []onnx.Node{ownNode("Identity", "x", "out")}
	}
	m := onnx.New(17, []onnx.Value{{Name: "in", Dims: g.dims}}, []onnx.Value{{Name: "out", Dims: []int64{onnx.Open, 1}}})
	m.Initializers = []onnx.Tensor{
		onnx.IntTensor("column", []int64{3}, 1), onnx.IntTensor("k", []int64{20}, 1), onnx.FloatTensor("tiny", []float32{1e-5}),
	}
	m.Nodes = append([]onnx.Node{ownNode("Gather", "in column", "x", onnx.Int("axis", 1))}, g.nodes...)
	return m.Encode()
}

// offer writes the graph and two days of reference beside a new workspace.
func (g ownGraph) offer(t *testing.T) service.OwnModel {
	dir, settings := t.TempDir(), config.Default()
	settings.Inference.Library = inferencetest.Library(t)
	o := service.OwnModel{
		Setup: service.Setup{
			Workspace: store.Open(dir), Settings: settings, Runtime: must.Get(service.NewRuntime(settings.Inference)),
			SetNamed: func(string) (features.Set, error) { return window30.Set{}, nil },
		},
		Name: "mine", Graph: filepath.Join(dir, "mine.onnx"), Reference: filepath.Join(dir, "reference.csv"),
		Sets: []features.Set{window30.Set{}}, Label: label.Return10, TrainedTo: market.MustDate("2024-09-13"),
	}
	must.Do(service.Store(o.Workspace, ownMarket.Until(market.MaxDate)...))
	reference := "date,symbol,score\n"
	for _, day := range ownMarket.Days[30:32] {
		u, values, err := must.Get(service.LoadHistory(o.Workspace)).FeaturesOn(day, window30.Set{}, settings.Universe)
		must.Do(err)
		var x []float64
		for row := range slices.Chunk(values.Data, 180) {
			x = append(x, float64(row[3]))
		}
		if g.reference != nil {
			g.reference(x)
		}
		for s, symbol := range u.Symbols {
			reference += fmt.Sprintf("%s,%s,%v\n", day, symbol, x[s])
		}
	}
	must.Do(cmp.Or(os.WriteFile(o.Graph, g.encode(), 0o600), os.WriteFile(o.Reference, []byte(reference), 0o600)))
	return o
}

func changeEach(change func(value float64, sorted []float64) float64) func([]float64) {
	return func(x []float64) {
		sorted := slices.Sorted(slices.Values(x))
		for s := range x {
			x[s] = change(x[s], sorted)
		}
	}
}

func TestAnOwnModelScoresOnlyDaysThatItsLabelsHaveNotSeen(t *testing.T) {
	o := ownGraph{}.offer(t)
	w := must.Get(o.Add(t.Context()))
	// The label of 13 September ends on the 30th, and the market then closes for a week.
	if w.Training.LabelsKnownOn.String() != "2024-09-30" || w.FirstDate.String() != "2024-10-08" || w.StocksInteract || w.Gap > 1e-6 {
		t.Errorf("got %+v", w)
	}
	batch := service.Batch{Setup: o.Setup, Signals: []string{"mine"}, To: w.Training.LabelsKnownOn}
	must.Fail(t, batch.Run(t.Context()), "valid from 2024-10-08")
	batch.To = w.FirstDate
	must.Do(batch.Run(t.Context()))

	u, values, err := must.Get(service.LoadHistory(o.Workspace)).FeaturesOn(w.FirstDate, window30.Set{}, o.Settings.Universe)
	must.Do(err)
	// window30's columns are z-scores already.
	if e := must.Get(service.Explain(o.Workspace, o.Settings.Universe, "mine", 0, u.Symbols[0])); math.Abs(e.Score-float64(values.Data[3])) > 1e-5 {
		t.Errorf("the score is %v, and the feature %v", e.Score, values.Data[3])
	}
}

func TestStocksThatInteractAreFoundOut(t *testing.T) {
	for name, g := range map[string]ownGraph{
		"less the best": {
			nodes:     []onnx.Node{ownNode("ReduceMax", "x", "best"), ownNode("Sub", "x best", "out")},
			reference: changeEach(func(x float64, sorted []float64) float64 { return x - sorted[len(sorted)-1] }),
		},
		"less the best, in tiny scores": {
			nodes:     []onnx.Node{ownNode("ReduceMax", "x", "best"), ownNode("Sub", "x best", "y"), ownNode("Mul", "y tiny", "out")},
			reference: changeEach(func(x float64, sorted []float64) float64 { return 1e-5 * (x - sorted[len(sorted)-1]) }),
		},
		"less the mean of the best 20, which few stocks cannot give": {
			nodes: []onnx.Node{ownNode("TopK", "x k", "top at", onnx.Int("axis", 0)), ownNode("ReduceMean", "top", "mean"), ownNode("Sub", "x mean", "out")},
			reference: changeEach(func(x float64, sorted []float64) float64 {
				mean, _ := crosssection.MeanDeviation(sorted[len(sorted)-20:])
				return x - mean
			}),
		},
	} {
		if w, err := g.offer(t).Add(t.Context()); err != nil || !w.StocksInteract {
			t.Errorf("%s: interact is %v, %v", name, w.StocksInteract, err)
		}
	}
}

func TestAnOwnModelThatCannotBeTrustedIsRefusedAndLeavesNothing(t *testing.T) {
	edit := func(path string, change func(string) string) {
		must.Do(os.WriteFile(path, []byte(change(string(must.Get(os.ReadFile(path))))), 0o600))
	}
	for want, c := range map[string]struct {
		ownGraph
		change func(*service.OwnModel)
	}{
		"limit 0.0001":       {ownGraph: ownGraph{reference: func(x []float64) { x[len(x)-1] += 2e-4 }}},
		"limit 1e-07":        {ownGraph: ownGraph{[]int64{onnx.Open, 180}, []onnx.Node{ownNode("Mul", "x tiny", "out")}, changeEach(func(x float64, _ []float64) float64 { return -1e-5 * x })}},
		"same score":         {ownGraph: ownGraph{reference: func(x []float64) { clear(x) }}},
		"NaN":                {ownGraph: ownGraph{nodes: []onnx.Node{ownNode("Log", "x", "out")}}},
		"fixed at 1 stocks":  {ownGraph: ownGraph{dims: []int64{1, 180}}},
		"takes [158] values": {ownGraph: ownGraph{dims: []int64{onnx.Open, 158}}},
		"one set for each":   {change: func(o *service.OwnModel) { o.Sets = append(o.Sets, o.Sets...) }},
		"names a signal":     {change: func(o *service.OwnModel) { o.Name = config.DefaultSignal }},
		"cannot name":        {change: func(o *service.OwnModel) { o.Name = "../mine" }},
		"have seen":          {change: func(o *service.OwnModel) { o.FirstDate = market.MustDate("2024-09-30") }},
		"does not reach":     {change: func(o *service.OwnModel) { o.TrainedTo = ownMarket.Days[49] }},
		"not an ONNX file":   {change: func(o *service.OwnModel) { edit(o.Graph, func(s string) string { return s[:len(s)/2] }) }},
		"over the limit":     {change: func(o *service.OwnModel) { must.Do(os.Truncate(o.Graph, bundle.MaxGraphBytes+1)) }},
		"not in the universe": {change: func(o *service.OwnModel) {
			edit(o.Reference, func(s string) string { return s + "2024-09-13,609999.SH,1\n" })
		}},
	} {
		t.Run(want, func(t *testing.T) {
			o := c.offer(t)
			if c.change != nil {
				c.change(&o)
			}
			_, err := o.Add(t.Context())
			must.Fail(t, err, want)
			if _, err := os.Stat(o.Workspace.ModelsDir()); err == nil {
				t.Error("it was added")
			}
		})
	}
}
