package native

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// replaceAttention reports whether the node ends an AGRU's attention over a GRU's states h, which the kernel has taken:
//
//	ReduceSum(Softmax(Tanh(h W + b) query) * h), over the steps
func (s *splitter) replaceAttention(sum onnx.Node) bool {
	if sum.Op != "ReduceSum" || !s.isAxis(sum, 1, 3) {
		return false
	}
	if keep, given := sum.Attributes()["keepdims"]; !given || keep.Int() != 0 {
		return false
	}
	softmax, weighed := s.operands(s.madeBy("Mul", sum.Input(0)), "Softmax")
	relevance := s.madeBy("MatMul", softmax.Input(0))
	product, bias := s.operands(s.madeBy("Add", s.madeBy("Tanh", relevance.Input(0)).Input(0)), "MatMul")
	h, query := s.states[weighed], s.constants[relevance.Input(1)]
	if h.axes != stocksFirst || s.states[product.Input(0)] != h || softmax.Attributes()["axis"].Int() != 1 || len(query.Dims) != 2 {
		return false
	}
	keys := query.Dims[0]
	w, b, q := floatsShaped(s.constants[product.Input(1)], h.hidden, keys), floatsShaped(s.constants[bias], keys), floatsShaped(query, keys, 1)
	if w == nil || b == nil || q == nil {
		return false
	}
	attention := kernel.NewAttention(w, b, q)
	if attention == nil {
		return false
	}
	s.define(sum.Output(0), "Identity", []string{s.addKernel(runAttention(attention), []string{h.result}, onnx.Open, h.hidden)})
	return true
}

// madeBy returns the node that gives a value, or the zero Node unless it is of this operator.
func (f *facts) madeBy(op, value string) onnx.Node {
	if node := f.makers[value]; node.Op == op {
		return node
	}
	return onnx.Node{}
}

// operands returns the maker of whichever of a node's two inputs is of this operator, and the other input.
func (f *facts) operands(node onnx.Node, op string) (maker onnx.Node, other string) {
	at := slices.IndexFunc(node.Inputs, func(name string) bool { return f.makers[name].Op == op })
	if at < 0 || len(node.Inputs) != 2 {
		return onnx.Node{}, ""
	}
	return f.makers[node.Inputs[at]], node.Inputs[1-at]
}

func runAttention(attention *kernel.Attention) kernelFunc {
	return func(inputs []session.Tensor, buffer []float32) (session.Tensor, error) {
		states := inputs[0]
		pooled := tensorIn(buffer, states.Dims[0], states.Dims[2])
		attention.Run(pooled.Values, states.Values, int(states.Dims[0]), int(states.Dims[1]))
		return pooled, nil
	}
}
