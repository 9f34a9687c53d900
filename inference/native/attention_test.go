package native_test

import (
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// attention is the trainer's, unless a field differs from usualAttention's.
type attention struct {
	opset, softmaxAxis, sumAxis, keepDims, queries int64
	activation                                     string
	swapped, otherStates                           bool
}

var usualAttention = attention{opset: 17, softmaxAxis: 1, sumAxis: 1, queries: 1, activation: "Tanh"}

func (a attention) graph() *graph {
	const keys = 11
	g := newGraph(a.opset)
	both := func(op, first, second string) string {
		if a.swapped {
			first, second = second, first
		}
		return g.op(op, []string{first, second})
	}
	states := twoLayers(g)
	product := g.op("MatMul", []string{states, g.weights(hidden, keys)})
	relevance := g.op("MatMul", []string{g.op(a.activation, []string{both("Add", product, g.weights(keys))}), g.weights(keys, a.queries)})
	if a.otherStates {
		states = twoLayers(g)
	}
	inputs := []string{both("Mul", g.op("Softmax", []string{relevance}, onnx.Int("axis", a.softmaxAxis)), states)}
	attributes := []onnx.Attribute{onnx.Int("keepdims", a.keepDims)}
	if a.opset < 13 {
		attributes = append(attributes, onnx.Ints("axes", a.sumAxis))
	} else {
		inputs = append(inputs, g.ints([]int64{a.sumAxis}, 1))
	}
	axis := int(a.sumAxis+3) % 3
	dims := slices.Replace([]int64{stocks, steps, hidden}, axis, axis+1, slices.Repeat([]int64{1}, int(a.keepDims))...)
	g.output(g.op("ReduceSum", inputs, attributes...), dims...)
	return g
}

func TestOnlyTheTrainersAttentionIsTakenAndAllMatchTheStockOperators(t *testing.T) {
	const layers = 2
	for name, c := range map[string]struct {
		change  func(*attention)
		kernels int
	}{
		"usual":             {func(*attention) {}, layers + 1},
		"old opset":         {func(a *attention) { a.opset = 11 }, layers + 1},
		"operands swapped":  {func(a *attention) { a.swapped, a.sumAxis = true, -2 }, layers + 1},
		"softmax of stocks": {func(a *attention) { a.softmaxAxis = 0 }, layers},
		"sum of units":      {func(a *attention) { a.sumAxis = 2 }, layers},
		"axis kept":         {func(a *attention) { a.keepDims = 1 }, layers},
		"a query a unit":    {func(a *attention) { a.queries = hidden }, layers},
		"other activation":  {func(a *attention) { a.activation = "Relu" }, layers},
		"other states":      {func(a *attention) { a.otherStates = true }, 2 * layers},
	} {
		t.Run(name, func(t *testing.T) {
			a := usualAttention
			c.change(&a)
			a.graph().checkAgainstStock(t, c.kernels, gruLimit)
		})
	}
}
