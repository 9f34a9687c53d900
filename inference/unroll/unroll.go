// Package unroll rewrites the GRU nodes of an ONNX graph as a matrix product for each gate and step. On a CPU, over a
// tile of stocks that fits the cache, ONNX Runtime runs those faster than its own GRU operator.
package unroll

import (
	"bytes"
	"strconv"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// Version changes whenever the rewrite may change a bit of any output.
const Version = 1

const (
	// maxSteps bounds the nodes that one GRU becomes, and with them the time it takes to make a session.
	maxSteps = 256
	// firstOpset is the first with Gemm's and Add's present broadcasting.
	firstOpset = 7
)

// GRUs returns the graph with its forward GRU nodes unrolled, and how many those were.
//
// A node stays as it is if it runs in reverse or both ways, has sequence lengths, a clip or other activations, has
// weights that are not float32 constants, or has a number of steps that is unknown or over 256.
func GRUs(encoded []byte) ([]byte, int, error) {
	model, err := onnx.Parse(encoded)
	if err != nil {
		return nil, 0, err
	}
	if model.Opset < firstOpset || model.IRVersion() < 4 {
		return encoded, 0, nil
	}
	r := &rewriter{facts: newFacts(model), model: model, prefix: "unrolled/", sequences: map[string]sequence{}}
	for bytes.Contains(encoded, []byte(r.prefix)) {
		r.prefix = "_" + r.prefix
	}
	original, unrolled := model.Nodes, 0
	model.Nodes = nil
	for _, node := range original {
		switch {
		case node.Op == "GRU" && r.unroll(node):
			unrolled++
		case r.shortCut(node):
		default:
			model.Nodes = append(model.Nodes, node)
			r.learn(node)
		}
	}
	if unrolled == 0 {
		return encoded, 0, nil
	}
	model.Prune()
	return model.Encode(), unrolled, nil
}

// rewriter builds the new list of nodes. It defines every value of a node that it replaces, needed or not,
// and leaves it to pruning to drop the rest.
type rewriter struct {
	*facts
	model     *onnx.Model
	prefix    string // found nowhere in the original, so new names cannot clash
	names     int
	sequences map[string]sequence
}

func (r *rewriter) newName() string {
	r.names++
	return r.prefix + strconv.Itoa(r.names)
}

// define adds a node whose one output has the given name.
func (r *rewriter) define(output, op string, inputs []string, attributes ...onnx.Attribute) string {
	r.model.Nodes = append(r.model.Nodes, onnx.NewNode(op, inputs, []string{output}, attributes...))
	return output
}

// op adds a node and returns the name of its output.
func (r *rewriter) op(op string, inputs ...string) string { return r.define(r.newName(), op, inputs) }

func (r *rewriter) concat(axis int64, inputs ...string) string {
	return r.define(r.newName(), "Concat", inputs, onnx.Int("axis", axis))
}

func (r *rewriter) floats(values []float32, dims ...int64) string {
	return r.constant(onnx.FloatTensor(r.newName(), values, dims...))
}

func (r *rewriter) shape(dims ...int64) string {
	return r.constant(onnx.IntTensor(r.newName(), dims, int64(len(dims))))
}

func (r *rewriter) constant(tensor onnx.Tensor) string {
	r.model.Initializers = append(r.model.Initializers, tensor)
	return tensor.Name
}
