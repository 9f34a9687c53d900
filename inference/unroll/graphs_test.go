package unroll_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
	"github.com/dailyalpha/dailyalpha/inference/unroll"
)

// All different, so that a mixed-up axis cannot pass.
const stocks, steps, width, hidden = 5, 7, 3, 4

// graph builds a seeded graph together with values to feed it and the shapes it should give.
type graph struct {
	onnx.Model
	random  *rand.Rand
	feed    []session.Tensor
	results [][]int64
}

func newGraph(opset int64) *graph {
	return &graph{Model: onnx.Model{Opset: opset}, random: rand.New(rand.NewPCG(1, 2))}
}

func size(dims []int64) int {
	count := 1
	for _, dim := range dims {
		count *= int(dim)
	}
	return count
}

// input declares an input whose axis of stocks is open.
func (g *graph) input(dims ...int64) string {
	value := onnx.Value{Name: fmt.Sprint("input", len(g.Inputs)), Dims: slices.Clone(dims)}
	if axis := slices.Index(dims, stocks); axis >= 0 {
		value.Dims[axis] = onnx.Open
	}
	g.Inputs = append(g.Inputs, value)
	g.feed = append(g.feed, session.Tensor{Dims: dims, Values: inferencetest.Normal(g.random, size(dims), 1)})
	return value.Name
}

func (g *graph) output(name string, dims ...int64) {
	g.Outputs, g.results = append(g.Outputs, onnx.Value{Name: name}), append(g.results, dims)
}

func (g *graph) weights(dims ...int64) string {
	name := fmt.Sprint("weights", len(g.Initializers))
	g.Initializers = append(g.Initializers, onnx.FloatTensor(name, inferencetest.Normal(g.random, size(dims), 0.6), dims...))
	return name
}

func (g *graph) ints(values []int64, dims ...int64) string {
	return g.op("Constant", nil, onnx.TensorAttribute("value", onnx.IntTensor("", values, dims...)))
}

func (g *graph) op(op string, inputs []string, attributes ...onnx.Attribute) string {
	name := fmt.Sprint("value", len(g.Nodes))
	g.Nodes = append(g.Nodes, onnx.NewNode(op, inputs, []string{name}, attributes...))
	return name
}

func (g *graph) transpose(name string, order ...int64) string {
	return g.op("Transpose", []string{name}, onnx.Ints("perm", order...))
}

func (g *graph) squeeze(name string, axis int64) string {
	if g.Opset < 13 {
		return g.op("Squeeze", []string{name}, onnx.Ints("axes", axis))
	}
	return g.op("Squeeze", []string{name, g.ints([]int64{axis}, 1)})
}

// gruInputs returns X, W, R and B, for one direction.
func (g *graph) gruInputs(x string, inputWidth int64) []string {
	return []string{x, g.weights(1, 3*hidden, inputWidth), g.weights(1, 3*hidden, hidden), g.weights(1, 6*hidden)}
}

func (g *graph) gru(inputs []string, attributes ...onnx.Attribute) (states, last string) {
	states, last = fmt.Sprint("states", len(g.Nodes)), fmt.Sprint("last", len(g.Nodes))
	attributes = append(attributes, onnx.Int("hidden_size", hidden))
	g.Nodes = append(g.Nodes, onnx.NewNode("GRU", inputs, []string{states, last}, attributes...))
	return states, last
}

func (g *graph) encode() []byte {
	model := onnx.New(g.Opset, g.Inputs, g.Outputs)
	model.Nodes, model.Initializers = g.Nodes, g.Initializers
	return model.Encode()
}

func (g *graph) run(t *testing.T, encoded []byte) []float32 {
	t.Helper()
	if _, err := session.LoadLibrary(inferencetest.Library(t)); err != nil {
		t.Fatal(err)
	}
	var inputs, outputs []string
	var results []session.Tensor
	for _, value := range g.Inputs {
		inputs = append(inputs, value.Name)
	}
	for i, value := range g.Outputs {
		outputs = append(outputs, value.Name)
		results = append(results, session.Tensor{Dims: g.results[i], Values: make([]float32, size(g.results[i]))})
	}
	s, err := session.Open(encoded, inputs, outputs, session.Options{Threads: 1, Verbatim: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Run(g.feed, results); err != nil {
		t.Fatal(err)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	var all []float32
	for _, result := range results {
		all = append(all, result.Values...)
	}
	return all
}

// rewritten returns the graph after the rewrite, which must have unrolled so many nodes.
func (g *graph) rewritten(t *testing.T, want int) []byte {
	t.Helper()
	encoded, got, err := unroll.GRUs(g.encode())
	if err != nil || got != want {
		t.Fatalf("unrolled %d nodes, want %d; error %v", got, want, err)
	}
	return encoded
}

// checkAgainstStock runs the graph as it is and rewritten.
func (g *graph) checkAgainstStock(t *testing.T, unrolled int) {
	t.Helper()
	checkClose(t, g.run(t, g.rewritten(t, unrolled)), g.run(t, g.encode()))
}

func checkClose(t *testing.T, got, want []float32) {
	t.Helper()
	if slices.Max(want)-slices.Min(want) < 0.1 {
		t.Fatal("the outputs hardly vary, so they would agree whatever the rewrite did")
	}
	for i := range want {
		if gap := math.Abs(float64(got[i] - want[i])); math.IsNaN(gap) || gap > 2e-6 {
			t.Fatalf("value %d is %v, but the stock operator gives %v", i, got[i], want[i])
		}
	}
}
