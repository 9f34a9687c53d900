package onnx

import "slices"

// HasSubgraph reports whether a node holds a graph, which may use any value without listing it.
func (m *Model) HasSubgraph() bool { return slices.ContainsFunc(m.Nodes, Node.hasSubgraph) }

// Part returns a model that computes only these float32 outputs, from the model's inputs and from those of the given
// values that it needs, which it names. The model must have no subgraph.
func (m *Model) Part(given []Value, outputs []string) (part *Model, used []string) {
	needed := m.neededFor(outputs)
	part = &Model{
		model:        m.model,
		Nodes:        slices.DeleteFunc(slices.Clone(m.Nodes), func(n Node) bool { return !n.writesAny(needed) }),
		Initializers: slices.DeleteFunc(slices.Clone(m.Initializers), func(t Tensor) bool { return !needed[t.Name] }),
	}
	graph := m.graph.without(graphNode, graphInitializer, graphOutput, graphValueInfo)
	for _, value := range given {
		if needed[value.Name] {
			graph, used = appendBytes(graph, graphInput, value.encode()), append(used, value.Name)
		}
	}
	for _, name := range outputs {
		graph = appendBytes(graph, graphOutput, Value{Name: name}.encode())
	}
	part.graph = graph
	return part, used
}

// neededFor returns the values that the outputs depend on, and the inputs, whose initializers are their defaults.
func (m *Model) neededFor(outputs []string) map[string]bool {
	sources := map[string][]string{}
	for _, node := range m.Nodes {
		for _, name := range node.Outputs {
			sources[name] = node.Inputs
		}
	}
	needed, waiting := map[string]bool{}, slices.Clone(outputs)
	for _, input := range m.Inputs {
		needed[input.Name] = true
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if name := waiting[0]; name != "" && !needed[name] {
			needed[name], waiting = true, append(waiting, sources[name]...)
		}
	}
	return needed
}

func (n Node) writesAny(names map[string]bool) bool {
	return slices.ContainsFunc(n.Outputs, func(name string) bool { return names[name] })
}
