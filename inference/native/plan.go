// Package native takes GRUs, their attention and trees out of an ONNX graph and gives them to the engine's own kernels,
// which are faster than ONNX Runtime's on a CPU. What lies before, between and after them stays with ONNX Runtime.
package native

import (
	"bytes"
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// Version changes whenever this package or the kernels may change a bit of any output.
const Version = 2

const (
	// maxKernels bounds the sessions that one graph becomes.
	maxKernels = 64
	// firstOpset is old enough for any exporter in use, and has the Reshape that takes its shape as an input.
	firstOpset = 7
)

// Plan is a graph as stages, in the order that they run. The last gives the outputs.
type Plan struct {
	inputs []string
	stages []stage
	// HasTrees says that a kernel runs trees.
	HasTrees bool
}

// stage computes named values from others, by a kernel or else by a graph.
type stage struct {
	reads, writes []string
	kernel        kernelFunc
	graph         []byte
}

// kernelFunc may keep its result in the buffer, which holds anything.
type kernelFunc func(inputs []session.Tensor, buffer []float32) (session.Tensor, error)

// Whole leaves all of a graph to ONNX Runtime.
func Whole(encoded []byte, inputs, outputs []string) (Plan, error) {
	_, err := onnx.Parse(encoded)
	return Plan{inputs: inputs, stages: []stage{{reads: inputs, writes: outputs, graph: encoded}}}, err
}

// Split gives the kernels every node that they can take, unless cutting the graph there would cost more than it gains.
func Split(encoded []byte, inputs, outputs []string) (Plan, error) {
	model, err := onnx.Parse(encoded)
	if err != nil {
		return Plan{}, err
	}
	// A graph of trees alone may name no opset, and ONNX Runtime then takes its latest.
	if model.Opset != 0 && model.Opset < firstOpset || model.HasSubgraph() {
		return Whole(encoded, inputs, outputs)
	}
	s := newSplitter(model, inputs)
	for bytes.Contains(encoded, []byte(s.prefix)) {
		s.prefix = "_" + s.prefix
	}
	original := model.Nodes
	model.Nodes = nil
	for _, node := range original {
		replaced := len(s.kernels) < maxKernels && (s.replaceGRU(node) || s.replaceAttention(node) || s.replaceTrees(node))
		if !replaced && !s.rearrangeStates(node) {
			model.Nodes = append(model.Nodes, node)
			s.learn(node)
		}
	}
	if len(s.kernels) > 0 {
		if err := s.planGraph(outputs); err != nil || !s.repeatsWork {
			return s.plan, err
		}
	}
	return Whole(encoded, inputs, outputs)
}

// Kernels returns how many nodes the kernels run.
func (p Plan) Kernels() int {
	return len(slices.DeleteFunc(slices.Clone(p.stages), func(s stage) bool { return s.kernel == nil }))
}
