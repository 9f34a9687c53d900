package onnx

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Fed returns the inputs that a caller must give. Older files list their weights among the inputs too.
func (m *Model) Fed() []Value {
	constants := map[string]bool{}
	for _, tensor := range m.Initializers {
		constants[tensor.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(m.Inputs), func(v Value) bool { return constants[v.Name] })
}

// ReshapeInput puts a float32 input of other dimensions in the place of one whose later dimensions are all known.
func (m *Model) ReshapeInput(old, with Value) {
	m.Inputs = m.replace(graphInput, old, with)
	m.Nodes = append(reshape(with.Name, old.Name, append([]int64{Open}, old.Dims[1:]...)), m.Nodes...)
}

// FlattenOutput puts a float32 output of one dimension in the place of another.
func (m *Model) FlattenOutput(old Value, name string) {
	m.Outputs = m.replace(graphOutput, old, Value{name, []int64{Open}})
	m.Nodes = append(m.Nodes, reshape(old.Name, name, []int64{Open})...)
}

func reshape(from, to string, dims []int64) []Node {
	shape := to + "/shape"
	return []Node{
		NewNode("Constant", nil, []string{shape}, TensorAttribute("value", IntTensor(shape, dims, int64(len(dims))))),
		NewNode("Reshape", []string{from, shape}, []string{to}),
	}
}

// replace changes one of the graph's inputs or outputs, and returns them all.
func (m *Model) replace(number protowire.Number, old, with Value) []Value {
	graph := m.graph.without(number)
	for _, value := range m.graph.all(number) {
		if string(value.last(valueName)) == old.Name {
			value = with.encode()
		}
		graph = appendBytes(graph, number, value)
	}
	m.graph = graph
	return parseValues(graph.all(number))
}
