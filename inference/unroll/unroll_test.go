package unroll_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

func TestEveryRewrittenFormMatchesTheStockOperator(t *testing.T) {
	filled := func(value float32) func(*graph) string {
		return func(g *graph) string {
			shape := g.ints([]int64{1, stocks, hidden}, 3)
			return g.op("ConstantOfShape", []string{shape}, onnx.TensorAttribute("value", onnx.FloatTensor("", []float32{value}, 1)))
		}
	}
	initialStates := map[string]func(*graph) string{
		"absent":   func(*graph) string { return "" },
		"input":    func(g *graph) string { return g.input(1, stocks, hidden) },
		"constant": func(g *graph) string { return g.weights(1, stocks, hidden) },
		"zeros":    filled(0),
		"halves":   filled(0.5),
	}
	for name, initialState := range initialStates {
		for _, opset := range []int64{9, 17, 22} {
			for _, linear := range []int64{0, 1} {
				for _, bias := range []bool{false, true} {
					t.Run(fmt.Sprintf("state=%s,opset=%d,linear=%d,bias=%t", name, opset, linear, bias), func(t *testing.T) {
						g := newGraph(opset)
						inputs := append(g.gruInputs(g.input(steps, stocks, width), width), "", initialState(g))
						if !bias {
							inputs[3] = ""
						}
						states, last := g.gru(inputs, onnx.Int("linear_before_reset", linear))
						g.output(states, steps, 1, stocks, hidden)
						g.output(last, 1, stocks, hidden)
						g.checkAgainstStock(t, 1)
					})
				}
			}
		}
	}
}

// ONNX Runtime has no CPU kernel for layout 1, so the oracle is layout 0 between transposes.
func TestStocksFirstLayoutMatchesTheTransposedOperator(t *testing.T) {
	g, oracle := newGraph(17), newGraph(17)
	inputs := append(g.gruInputs(g.input(stocks, steps, width), width), "", g.input(stocks, 1, hidden))
	states, last := g.gru(inputs, onnx.Int("layout", 1))
	g.output(states, stocks, steps, 1, hidden)
	g.output(last, stocks, 1, hidden)
	g.output(g.squeeze(states, 2), stocks, steps, hidden)

	inputs = oracle.gruInputs(oracle.transpose(oracle.input(stocks, steps, width), 1, 0, 2), width)
	states, last = oracle.gru(append(inputs, "", oracle.transpose(oracle.input(stocks, 1, hidden), 1, 0, 2)))
	states = oracle.transpose(states, 2, 0, 1, 3)
	oracle.output(states, stocks, steps, 1, hidden)
	oracle.output(oracle.transpose(last, 1, 0, 2), stocks, 1, hidden)
	oracle.output(oracle.squeeze(states, 2), stocks, steps, hidden)

	checkClose(t, g.run(t, g.rewritten(t, 1)), oracle.run(t, oracle.encode()))
}

// twoLayers has the shape that PyTorch exports, and returns the states as [stocks, steps, hidden].
func twoLayers(g *graph) string {
	x := g.transpose(g.input(stocks, steps, width), 1, 0, 2)
	for _, inputWidth := range []int64{width, hidden} {
		states, _ := g.gru(g.gruInputs(x, inputWidth), onnx.Int("linear_before_reset", 1))
		x = g.squeeze(states, 1)
	}
	return g.transpose(x, 1, 0, 2)
}

func TestReadersOfTheStatesSeeTheSameValues(t *testing.T) {
	for _, opset := range []int64{11, 17} {
		g := newGraph(opset)
		states := twoLayers(g)
		gather := func(axis int64, index string) string {
			return g.op("Gather", []string{states, index}, onnx.Int("axis", axis))
		}
		g.output(states, stocks, steps, hidden)
		g.output(gather(1, g.ints([]int64{-1})), stocks, hidden)
		g.output(gather(-2, g.ints([]int64{2})), stocks, hidden)
		g.output(gather(1, g.ints([]int64{2}, 1)), stocks, 1, hidden)
		g.output(gather(0, g.ints([]int64{2})), steps, hidden)
		g.output(g.transpose(states, 0, 2, 1), stocks, hidden, steps)
		g.output(g.transpose(states, 1, 0, 2), steps, stocks, hidden)
		g.checkAgainstStock(t, 2)
	}
}

func TestStatesAreNotJoinedWhenOnlyTheLastIsRead(t *testing.T) {
	g := newGraph(17)
	g.output(g.op("Gather", []string{twoLayers(g), g.ints([]int64{-1})}, onnx.Int("axis", 1)), stocks, hidden)
	model, err := onnx.Parse(g.rewritten(t, 2))
	if err != nil {
		t.Fatal(err)
	}
	for _, node := range model.Nodes {
		if slices.Contains([]string{"GRU", "Transpose", "Reshape", "Squeeze"}, node.Op) {
			t.Errorf("a %s is left", node.Op)
		}
	}
}

func TestTheLengthIsFollowedThroughAnInputLayer(t *testing.T) {
	g := newGraph(17)
	x := g.op("Concat", []string{g.input(stocks, steps, 1), g.input(stocks, steps, 1)}, onnx.Int("axis", -1))
	x = g.op("Add", []string{g.weights(width), g.op("MatMul", []string{x, g.weights(2, width)})})
	_, last := g.gru(g.gruInputs(g.transpose(g.op("Tanh", []string{x}), 1, 0, 2), width),
		onnx.Text("direction", "forward"), onnx.Texts("activations", "Sigmoid", "Tanh"))
	g.output(last, 1, stocks, hidden)
	g.checkAgainstStock(t, 1)
}

func TestAnUnrolledLayerCanFeedAStockOne(t *testing.T) {
	g := newGraph(17)
	states, _ := g.gru(g.gruInputs(g.input(steps, stocks, width), width))
	_, last := g.gru(g.gruInputs(g.squeeze(states, 1), hidden), onnx.Text("direction", "reverse"))
	g.output(last, 1, stocks, hidden)
	g.checkAgainstStock(t, 1)
}

func TestOtherFormsAreLeftByteForByte(t *testing.T) {
	with := func(attribute onnx.Attribute) func(*graph, []string) {
		return func(g *graph, inputs []string) { g.gru(inputs, attribute) }
	}
	withSteps := func(count int64) func(*graph, []string) {
		return func(g *graph, inputs []string) {
			g.Inputs[0].Dims[0] = count
			g.gru(inputs)
		}
	}
	for name, build := range map[string]func(*graph, []string){
		"reverse":           with(onnx.Text("direction", "reverse")),
		"clip":              with(onnx.Float("clip", 0.5)),
		"activations":       with(onnx.Texts("activations", "Sigmoid", "Relu")),
		"unknown attribute": with(onnx.Int("added_later", 1)),
		"unknown length":    withSteps(onnx.Open),
		"too long":          withSteps(257),
		"sequence lengths":  func(g *graph, inputs []string) { g.gru(append(inputs, g.input(stocks))) },
		"computed bias":     func(g *graph, inputs []string) { g.gru(append(inputs[:3], g.input(1, 6*hidden))) },
		"bidirectional": func(g *graph, inputs []string) {
			g.gru([]string{inputs[0], g.weights(2, 3*hidden, width), g.weights(2, 3*hidden, hidden)},
				onnx.Text("direction", "bidirectional"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGraph(17)
			build(g, g.gruInputs(g.input(steps, stocks, width), width))
			if !bytes.Equal(g.rewritten(t, 0), g.encode()) {
				t.Error("the graph changed")
			}
		})
	}
}
