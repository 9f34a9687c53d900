package native

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// The positions of a GRU node's inputs and outputs.
const (
	inputX, inputW, inputR, inputB, inputLengths, inputState = 0, 1, 2, 3, 4, 5
	outputStates, outputLast                                 = 0, 1
)

// replaceGRU reports whether the node is a GRU that the kernel has taken.
func (s *splitter) replaceGRU(node onnx.Node) bool {
	if state := node.Input(inputState); node.Op != "GRU" || node.Input(inputLengths) != "" || state != "" && !s.isZero(state) {
		return false
	}
	layer := s.layerOf(node)
	if layer == nil || !isPyTorchs(node.Attributes(), layer.Hidden) {
		return false
	}
	hidden := int64(layer.Hidden)
	result := s.addKernel(runGRU(layer), []string{s.stocksFirst(node.Input(inputX))}, onnx.Open, onnx.Open, hidden)
	if name := node.Output(outputStates); name != "" {
		s.defineStates(name, states{result, hidden, withDirection})
	}
	if name := node.Output(outputLast); name != "" {
		last := s.define(s.newName(), "Gather", []string{result, s.ints([]int64{-1})}, onnx.Int("axis", 1))
		s.reshape(name, last, 1, onnx.Open, hidden)
	}
	return true
}

// layerOf returns nil unless the node's weights are float32 constants for one direction, which the kernel takes.
func (f *facts) layerOf(node onnx.Node) *kernel.GRU {
	input, state := f.constants[node.Input(inputW)], f.constants[node.Input(inputR)]
	if len(input.Dims) != 3 || len(state.Dims) != 3 {
		return nil
	}
	hidden := state.Dims[2]
	w, r := floatsShaped(input, 1, 3*hidden, input.Dims[2]), floatsShaped(state, 1, 3*hidden, hidden)
	if w == nil || r == nil {
		return nil
	}
	biases := make([]float32, 6*hidden)
	if name := node.Input(inputB); name != "" {
		if biases = floatsShaped(f.constants[name], 1, 6*hidden); biases == nil {
			return nil
		}
	}
	return kernel.NewGRU(w, r, biases, int(hidden))
}

func floatsShaped(tensor onnx.Tensor, dims ...int64) []float32 {
	if !slices.Equal(tensor.Dims, dims) {
		return nil
	}
	return tensor.Floats()
}

// isPyTorchs accepts only attributes and values that the kernel implements, so one added to ONNX later is not ignored.
func isPyTorchs(attributes map[string]onnx.Attribute, hidden int) bool {
	for name, value := range attributes {
		known := false
		switch name {
		case "hidden_size":
			known = value.Int() == int64(hidden)
		case "linear_before_reset":
			known = true
		case "layout":
			known = value.Int() == 0
		case "direction":
			known = value.Text() == "forward"
		case "activations":
			known = slices.Equal(value.Texts(), []string{"Sigmoid", "Tanh"})
		}
		if !known {
			return false
		}
	}
	return attributes["linear_before_reset"].Int() != 0
}

func runGRU(layer *kernel.GRU) kernelFunc {
	return func(inputs []session.Tensor, buffer []float32) (session.Tensor, error) {
		x := inputs[0]
		if len(x.Dims) != 3 || x.Dims[2] != int64(layer.Width) {
			return session.Tensor{}, fmt.Errorf("a GRU for %d values a step is given a tensor of shape %v", layer.Width, x.Dims)
		}
		result := tensorIn(buffer, x.Dims[0], x.Dims[1], int64(layer.Hidden))
		layer.Run(result.Values, x.Values, int(x.Dims[0]), int(x.Dims[1]))
		return result, nil
	}
}
