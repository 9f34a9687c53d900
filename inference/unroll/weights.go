package unroll

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// The gates, in the order that ONNX stores them. PyTorch's is reset, update, candidate; its exporter reorders them.
const (
	updateGate = iota
	resetGate
	candidateGate
	gateCount
)

// weights are a GRU's constants by gate, with each matrix transposed so that it multiplies from the right.
type weights struct {
	width, hidden        int64
	input                [gateCount][]float32 // [width, hidden]
	state                [gateCount][]float32 // [hidden, hidden]
	inputBias, stateBias [gateCount][]float32 // [hidden]
}

// weightsOf reports false unless the node's weights are float32 constants for one direction.
func (f *facts) weightsOf(node onnx.Node) (weights, bool) {
	input, state := f.constants[node.Input(inputW)], f.constants[node.Input(inputR)]
	if len(input.Dims) != 3 || len(state.Dims) != 3 {
		return weights{}, false
	}
	w := weights{width: input.Dims[2], hidden: state.Dims[2]}
	inputValues := floatsShaped(input, 1, gateCount*w.hidden, w.width)
	stateValues := floatsShaped(state, 1, gateCount*w.hidden, w.hidden)
	if inputValues == nil || stateValues == nil {
		return weights{}, false
	}
	biases := make([]float32, 2*gateCount*w.hidden)
	if name := node.Input(inputB); name != "" {
		if biases = floatsShaped(f.constants[name], 1, 2*gateCount*w.hidden); biases == nil {
			return weights{}, false
		}
	}
	for gate := range int64(gateCount) {
		w.input[gate] = transpose(part(inputValues, gate, w.hidden*w.width), w.hidden, w.width)
		w.state[gate] = transpose(part(stateValues, gate, w.hidden*w.hidden), w.hidden, w.hidden)
		w.inputBias[gate] = part(biases, gate, w.hidden)
		w.stateBias[gate] = part(biases, gateCount+gate, w.hidden)
	}
	return w, true
}

// bothBiases returns the sum of a gate's two biases.
func (w weights) bothBiases(gate int) []float32 {
	sum := slices.Clone(w.inputBias[gate])
	for i, bias := range w.stateBias[gate] {
		sum[i] += bias
	}
	return sum
}

func floatsShaped(tensor onnx.Tensor, dims ...int64) []float32 {
	if !slices.Equal(tensor.Dims, dims) {
		return nil
	}
	return tensor.Floats()
}

func part(values []float32, index, length int64) []float32 {
	return values[index*length : (index+1)*length]
}

func transpose(matrix []float32, rows, columns int64) []float32 {
	transposed := make([]float32, len(matrix))
	for row := range rows {
		for column := range columns {
			transposed[column*rows+row] = matrix[row*columns+column]
		}
	}
	return transposed
}
