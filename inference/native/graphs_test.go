package native_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/native"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

// All different, so that a mixed-up axis cannot pass.
const stocks, steps, width, hidden = 37, 7, 3, 20

// graph builds a seeded graph together with values to feed it and the shapes it should give.
type graph struct {
	onnx.Model
	mlOpset int64
	random  *rand.Rand
	feed    []session.Tensor
	results [][]int64
}

func newGraph(opset int64) *graph {
	return &graph{Opset: opset, mlOpset: 3, random: rand.New(rand.NewPCG(1, 2))}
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
	g.Initializers = append(g.Initializers, onnx.FloatTensor(name, inferencetest.Normal(g.random, size(dims), 0.3), dims...))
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
	if _, given := onnx.NewNode("GRU", nil, nil, attributes...).Attributes()["linear_before_reset"]; !given {
		attributes = append(attributes, onnx.Int("linear_before_reset", 1))
	}
	g.Nodes = append(g.Nodes, onnx.NewNode("GRU", inputs, []string{states, last}, attributes...))
	return states, last
}

func (g *graph) encode() []byte {
	model := onnx.New(g.Opset, g.Inputs, g.Outputs)
	model.Import("ai.onnx.ml", g.mlOpset)
	model.Nodes, model.Initializers = g.Nodes, g.Initializers
	return model.Encode()
}

func namesOf(values []onnx.Value) (names []string) {
	for _, value := range values {
		names = append(names, value.Name)
	}
	return names
}

// split returns the plan, in which kernels must run so many nodes if this processor has them.
func (g *graph) split(t *testing.T, want int) native.Plan {
	t.Helper()
	plan := must.Get(native.Split(g.encode(), namesOf(g.Inputs), namesOf(g.Outputs)))
	if plan.Kernels() != want && kernel.Available() {
		t.Fatalf("kernels run %d nodes, want %d", plan.Kernels(), want)
	}
	return plan
}

// run returns all outputs, one after another. It runs twice, since the second time reuses buffers.
func (g *graph) run(t *testing.T, plan native.Plan) (all []float32, err error) {
	t.Helper()
	must.Get(session.LoadLibrary(inferencetest.Library(t)))
	program := must.Get(plan.Open(session.Options{Threads: 1}))
	defer func() { must.Do(program.Close()) }()
	var results []session.Tensor
	for _, dims := range g.results {
		results = append(results, session.Tensor{Dims: dims, Values: make([]float32, size(dims))})
	}
	err = errors.Join(program.Run(g.feed, results), program.Run(g.feed, results))
	for _, result := range results {
		all = append(all, result.Values...)
	}
	return all, err
}

// checkAgainstStock runs the graph split, and whole in ONNX Runtime.
func (g *graph) checkAgainstStock(t *testing.T, kernels int, limit float64) {
	t.Helper()
	got := must.Get(g.run(t, g.split(t, kernels)))
	want := must.Get(g.run(t, must.Get(native.Whole(g.encode(), namesOf(g.Inputs), namesOf(g.Outputs)))))
	if slices.Max(want)-slices.Min(want) < 0.1 {
		t.Fatal("the outputs hardly vary, so they would agree whatever the kernels did")
	}
	for i := range want {
		if gap := math.Abs(float64(got[i] - want[i])); math.IsNaN(gap) || gap > limit {
			t.Fatalf("value %d is %v, but the stock operator gives %v", i, got[i], want[i])
		}
	}
}
