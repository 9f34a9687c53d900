package onnx

import (
	"errors"
	"fmt"
	"slices"
)

// Model is an ONNX file. Encode takes Nodes and Initializers as they then are, and the rest as it was parsed.
type Model struct {
	Opset        int64 // of the standard operators
	Nodes        []Node
	Initializers []Tensor
	Inputs       []Value
	Outputs      []Value
	Described    []Value // inner values whose shapes the file states

	model, graph message
}

// New returns a model without nodes, whose inputs and outputs are float32.
func New(opset int64, inputs, outputs []Value) *Model {
	graph := appendBytes(nil, graphName, "graph")
	for _, value := range inputs {
		graph = appendBytes(graph, graphInput, value.encode())
	}
	for _, value := range outputs {
		graph = appendBytes(graph, graphOutput, value.encode())
	}
	model := appendBytes(appendInts(nil, modelIRVersion, 8), modelOpset, appendInts(nil, opsetVersion, opset))
	return &Model{Opset: opset, Inputs: inputs, Outputs: outputs, model: splitOrEmpty(model), graph: splitOrEmpty(graph)}
}

// Parse reads a model. The result points into encoded. Weights kept in other files are refused, as no hash covers them.
func Parse(encoded []byte) (*Model, error) {
	model, err := split(encoded)
	if err != nil {
		return nil, err
	}
	if len(model.all(modelGraph)) != 1 {
		return nil, errors.New("not an ONNX file: it must hold one graph")
	}
	m := &Model{model: model}
	for _, opset := range model.all(modelOpset) {
		if fields := splitOrEmpty(opset); isStandard(string(fields.last(opsetDomain))) {
			m.Opset = fields.int(opsetVersion)
		}
	}
	if err := m.parseGraph(model.last(modelGraph)); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) parseGraph(encoded []byte) (err error) {
	if m.graph, err = split(encoded); err != nil {
		return err
	}
	for _, each := range m.graph.all(graphNode) {
		node, err := parseNode(each)
		if err != nil {
			return err
		}
		m.Nodes = append(m.Nodes, node)
	}
	for _, each := range m.graph.all(graphInitializer) {
		tensor := parseTensor(each)
		if tensor.fields.int(tensorLocation) != 0 {
			return fmt.Errorf("the weights %s are in another file, but a graph must hold its own", tensor.Name)
		}
		m.Initializers = append(m.Initializers, tensor)
	}
	m.Inputs = parseValues(m.graph.all(graphInput))
	m.Outputs = parseValues(m.graph.all(graphOutput))
	m.Described = parseValues(m.graph.all(graphValueInfo))
	return nil
}

// IRVersion returns the version of the file format. Before 4, every initializer had to be an input too.
func (m *Model) IRVersion() int64 { return m.model.int(modelIRVersion) }

// Encode returns the file.
func (m *Model) Encode() []byte {
	graph := m.graph.without(func(f field) bool { return f.number == graphNode || f.number == graphInitializer })
	for _, node := range m.Nodes {
		graph = appendBytes(graph, graphNode, node.encoded)
	}
	for _, tensor := range m.Initializers {
		graph = appendBytes(graph, graphInitializer, tensor.encoded)
	}
	return appendBytes(m.model.without(func(f field) bool { return f.number == modelGraph }), modelGraph, graph)
}

// Prune drops the nodes and initializers that no output depends on, which ONNX Runtime would still compute.
// It does nothing to a model with subgraphs, since those may use any value without listing it.
func (m *Model) Prune() {
	if slices.ContainsFunc(m.Nodes, Node.hasSubgraph) {
		return
	}
	needed := map[string]bool{}
	for _, value := range slices.Concat(m.Inputs, m.Outputs) {
		needed[value.Name] = true
	}
	unused := func(node Node) bool {
		return !slices.ContainsFunc(node.Outputs, func(name string) bool { return name != "" && needed[name] })
	}
	// Nodes should be in the order they run, which takes one pass; ONNX Runtime does not insist on it.
	for known := 0; known < len(needed); {
		known = len(needed)
		for _, node := range slices.Backward(m.Nodes) {
			if !unused(node) {
				for _, name := range node.Inputs {
					needed[name] = true
				}
			}
		}
	}
	m.Nodes = slices.DeleteFunc(m.Nodes, unused)
	m.Initializers = slices.DeleteFunc(m.Initializers, func(t Tensor) bool { return !needed[t.Name] })
}

func isStandard(domain string) bool { return domain == "" || domain == "ai.onnx" }
