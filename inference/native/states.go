package native

import "github.com/dailyalpha/dailyalpha/inference/onnx"

// states is a value that only rearranges a kernel's result. Exporters turn a GRU's states from ONNX's order of axes
// to the kernel's own, so following them spares two copies of the largest tensor in the graph.
type states struct {
	result string // [stocks, steps, hidden]
	hidden int64
	axes   axes
}

type axes int

const (
	withDirection axes = iota // [steps, 1, stocks, hidden], as a GRU node gives
	stepsFirst                // [steps, stocks, hidden], as one takes
	stocksFirst               // the kernel's
)

func (s *splitter) defineStates(name string, of states) {
	s.states[name] = of
	switch of.axes {
	case withDirection:
		const asItIs = 0
		s.reshape(name, s.swap(s.newName(), of.result), asItIs, 1, onnx.Open, of.hidden)
	case stepsFirst:
		s.swap(name, of.result)
	case stocksFirst:
		s.define(name, "Identity", []string{of.result})
	}
}

// rearrangeStates replaces a node that moves the axes of a GRU's states, and reports whether it did.
func (s *splitter) rearrangeStates(node onnx.Node) bool {
	of, ok := s.states[node.Input(0)]
	switch {
	case ok && of.axes == withDirection && node.Op == "Squeeze" && s.isAxis(node, 1, 4):
		of.axes = stepsFirst
	case ok && of.axes != withDirection && node.Op == "Transpose" && swapsFirstTwo(node):
		of.axes = stepsFirst + stocksFirst - of.axes
	default:
		return false
	}
	s.defineStates(node.Output(0), of)
	return true
}

// stocksFirst returns a GRU node's input with its axes in the kernel's order.
func (s *splitter) stocksFirst(name string) string {
	if of, ok := s.states[name]; ok && of.axes == stepsFirst {
		return of.result
	}
	if transpose := s.madeBy("Transpose", name); swapsFirstTwo(transpose) {
		return transpose.Input(0)
	}
	return s.swap(s.newName(), name)
}

func (s *splitter) swap(name, source string) string {
	return s.define(name, "Transpose", []string{source}, onnx.Ints("perm", 1, 0, 2))
}

func (s *splitter) reshape(name, source string, dims ...int64) {
	s.define(name, "Reshape", []string{source, s.ints(dims, int64(len(dims)))})
}

func (s *splitter) ints(values []int64, dims ...int64) string {
	return s.define(s.newName(), "Constant", nil, onnx.TensorAttribute("value", onnx.IntTensor("", values, dims...)))
}
