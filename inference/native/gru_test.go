package native_test

import (
	"fmt"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/native"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

const gruLimit = 2e-6

func (g *graph) filled(value float32) string {
	shape := g.ints([]int64{1, stocks, hidden}, 3)
	return g.op("ConstantOfShape", []string{shape}, onnx.TensorAttribute("value", onnx.FloatTensor("", []float32{value}, 1)))
}

func TestEveryFormThatTheKernelTakesMatchesTheStockOperator(t *testing.T) {
	for _, opset := range []int64{9, 17, 22} {
		for _, zeros := range []bool{false, true} {
			for _, bias := range []bool{false, true} {
				t.Run(fmt.Sprintf("opset=%d,zeros=%t,bias=%t", opset, zeros, bias), func(t *testing.T) {
					g := newGraph(opset)
					inputs := g.gruInputs(g.input(steps, stocks, width), width)
					if zeros {
						inputs = append(inputs, "", g.filled(0))
					}
					if !bias {
						inputs[3] = ""
					}
					states, last := g.gru(inputs, onnx.Text("direction", "forward"), onnx.Texts("activations", "Sigmoid", "Tanh"))
					g.output(states, steps, 1, stocks, hidden)
					g.output(last, 1, stocks, hidden)
					g.checkAgainstStock(t, 1, gruLimit)
				})
			}
		}
	}
}

// twoLayers has the shape that PyTorch exports, and returns the states as [stocks, steps, hidden].
func twoLayers(g *graph) string {
	x := g.transpose(g.input(stocks, steps, width), 1, 0, 2)
	for _, inputWidth := range []int64{width, hidden} {
		states, _ := g.gru(g.gruInputs(x, inputWidth))
		x = g.squeeze(states, 1)
	}
	return g.transpose(x, 1, 0, 2)
}

func TestReadersOfTheStatesSeeTheSameValues(t *testing.T) {
	for _, opset := range []int64{11, 17} {
		g := newGraph(opset)
		states := twoLayers(g)
		g.output(states, stocks, steps, hidden)
		g.output(g.op("Gather", []string{states, g.ints([]int64{-1})}, onnx.Int("axis", 1)), stocks, hidden)
		g.output(g.transpose(states, 0, 2, 1), stocks, hidden, steps)
		g.output(g.transpose(states, 1, 0, 2), steps, stocks, hidden)
		g.checkAgainstStock(t, 2, gruLimit)
	}
}

func TestOtherNodesMayStandBeforeBetweenAndBesideLayers(t *testing.T) {
	g := newGraph(17)
	x := g.op("Tanh", []string{g.input(stocks, steps, hidden)})
	x = g.transpose(x, 1, 0, 2)
	for range 2 {
		states, _ := g.gru(g.gruInputs(x, hidden))
		x = g.op("Add", []string{x, g.squeeze(states, 1)})
	}
	g.gru(g.gruInputs(x, hidden)) // which nothing reads
	_, last := g.gru(g.gruInputs(x, hidden), onnx.Text("direction", "reverse"))
	g.output(last, 1, stocks, hidden)
	g.checkAgainstStock(t, 2, gruLimit)
}

func TestAGraphIsCutOnlyWhereNoProductWouldRunTwice(t *testing.T) {
	g := newGraph(17)
	encoded := g.op("MatMul", []string{g.input(steps, stocks, 2), g.weights(2, hidden)})
	states, _ := g.gru(g.gruInputs(encoded, hidden))
	g.output(states, steps, 1, stocks, hidden)
	g.checkAgainstStock(t, 1, gruLimit)

	g.output(g.op("Add", []string{encoded, g.squeeze(states, 1)}), steps, stocks, hidden)
	g.checkAgainstStock(t, 0, 0)
}

func TestALayerMayRunAcrossTheStocks(t *testing.T) {
	g := newGraph(17)
	_, last := g.gru(g.gruInputs(twoLayers(g), hidden))
	g.output(last, 1, steps, hidden)
	g.checkAgainstStock(t, 3, gruLimit)
}

func TestOtherFormsStayWithTheStockOperator(t *testing.T) {
	with := func(attribute onnx.Attribute) func(*graph, []string) (string, string) {
		return func(g *graph, inputs []string) (string, string) { return g.gru(inputs, attribute) }
	}
	for name, build := range map[string]func(*graph, []string) (string, string){
		"reverse":           with(onnx.Text("direction", "reverse")),
		"reset first":       with(onnx.Int("linear_before_reset", 0)),
		"layout":            with(onnx.Int("layout", 1)),
		"clip":              with(onnx.Float("clip", 0.5)),
		"activations":       with(onnx.Texts("activations", "Sigmoid", "Relu")),
		"unknown attribute": with(onnx.Int("added_later", 1)),
		"initial state":     func(g *graph, inputs []string) (string, string) { return g.gru(append(inputs, "", g.filled(0.5))) },
		"sequence lengths":  func(g *graph, inputs []string) (string, string) { return g.gru(append(inputs, g.input(stocks))) },
		"computed bias": func(g *graph, inputs []string) (string, string) {
			return g.gru(append(inputs[:3], g.input(1, 6*hidden)))
		},
		"bidirectional": func(g *graph, inputs []string) (string, string) {
			return g.gru([]string{inputs[0], g.weights(2, 3*hidden, width), g.weights(2, 3*hidden, hidden)},
				onnx.Text("direction", "bidirectional"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGraph(17)
			states, _ := build(g, g.gruInputs(g.input(steps, stocks, width), width))
			g.output(states)
			g.split(t, 0)
		})
	}
}

func TestABrokenGraphIsAnErrorAndNoCrash(t *testing.T) {
	if !kernel.Available() {
		t.Skip("ONNX Runtime gives these errors itself")
	}
	g := newGraph(17)
	_, last := g.gru(g.gruInputs(g.input(steps, stocks, width), width+1))
	g.output(last, 1, stocks, hidden)
	_, err := g.run(t, g.split(t, 1))
	must.Fail(t, err, "a GRU for 4 values a step")

	g = newGraph(17)
	_, last = g.gru(g.gruInputs("last0", hidden))
	_, err = native.Split(g.encode(), nil, []string{last})
	must.Fail(t, err, "cycle")
}
