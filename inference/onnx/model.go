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
	return &Model{Opset: opset, Inputs: inputs, Outputs: outputs, model: model, graph: graph}
}

// Parse reads a model. The result points into encoded. Weights kept in other files are refused, as no hash covers them.
func Parse(encoded []byte) (*Model, error) {
	model := message(encoded)
	if err := model.check(); err != nil {
		return nil, err
	}
	if len(model.all(modelGraph)) != 1 {
		return nil, errors.New("not an ONNX file: it must hold one graph")
	}
	m := &Model{model: model}
	for _, opset := range model.all(modelOpset) {
		if isStandard(string(opset.last(opsetDomain))) {
			m.Opset = opset.int(opsetVersion)
		}
	}
	if err := m.parseGraph(model.last(modelGraph)); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) parseGraph(graph message) error {
	if err := graph.check(); err != nil {
		return err
	}
	m.graph = graph
	for _, each := range m.graph.all(graphNode) {
		node, err := parseNode(each)
		if err != nil {
			return err
		}
		m.Nodes = append(m.Nodes, node)
	}
	for _, each := range m.graph.all(graphInitializer) {
		tensor := parseTensor(each)
		if tensor.encoded.int(tensorLocation) != 0 {
			return fmt.Errorf("the weights %s are in another file, but a graph must hold its own", tensor.Name)
		}
		m.Initializers = append(m.Initializers, tensor)
	}
	m.Inputs = parseValues(m.graph.all(graphInput))
	m.Outputs = parseValues(m.graph.all(graphOutput))
	return nil
}

// Encode returns the file.
func (m *Model) Encode() []byte {
	graph := m.graph.without(graphNode, graphInitializer)
	for _, node := range m.Nodes {
		graph = appendBytes(graph, graphNode, node.encoded)
	}
	for _, tensor := range m.Initializers {
		graph = appendBytes(graph, graphInitializer, tensor.encoded)
	}
	return appendBytes(m.model.without(modelGraph), modelGraph, graph)
}

// Import declares the version of another domain's operators.
func (m *Model) Import(domain string, version int64) {
	opset := appendInts(appendBytes(nil, opsetDomain, domain), opsetVersion, version)
	m.model = appendBytes(slices.Clip(m.model), modelOpset, opset)
}

func isStandard(domain string) bool { return domain == "" || domain == "ai.onnx" }
