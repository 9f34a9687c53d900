package onnx

import (
	"slices"
	"strings"
)

// Node is one operator in a graph. It is read-only: to change it, make another with NewNode.
type Node struct {
	Op      string // prefixed with its domain and a dot unless it is a standard operator
	Inputs  []string
	Outputs []string

	encoded    message
	attributes []message
}

// NewNode takes the operator as Node.Op names it.
func NewNode(op string, inputs, outputs []string, attributes ...Attribute) Node {
	node := Node{Op: op, Inputs: inputs, Outputs: outputs}
	for _, attribute := range attributes {
		node.attributes = append(node.attributes, attribute.encoded)
	}
	node.encoded = appendBytes(appendBytes(nil, nodeInput, inputs...), nodeOutput, outputs...)
	if dot := strings.LastIndex(op, "."); dot >= 0 {
		node.encoded, op = appendBytes(node.encoded, nodeDomain, op[:dot]), op[dot+1:]
	}
	node.encoded = appendBytes(appendBytes(node.encoded, nodeOp, op), nodeAttribute, node.attributes...)
	return node
}

func parseNode(fields message) (Node, error) {
	if err := fields.check(); err != nil {
		return Node{}, err
	}
	op := string(fields.last(nodeOp))
	if domain := string(fields.last(nodeDomain)); !isStandard(domain) {
		op = domain + "." + op
	}
	return Node{op, fields.texts(nodeInput), fields.texts(nodeOutput), fields, fields.all(nodeAttribute)}, nil
}

// Input returns the name of an input, or "" if it is left out.
func (n Node) Input(index int) string { return nameAt(n.Inputs, index) }

// Output returns the name of an output, or "" if it is left out.
func (n Node) Output(index int) string { return nameAt(n.Outputs, index) }

func nameAt(names []string, index int) string {
	if index >= len(names) {
		return ""
	}
	return names[index]
}

// Attributes returns the attributes by name. They are parsed only now, because those of trees are large.
func (n Node) Attributes() map[string]Attribute {
	attributes := make(map[string]Attribute, len(n.attributes))
	for _, encoded := range n.attributes {
		attributes[string(encoded.last(attrName))] = Attribute{encoded}
	}
	return attributes
}

func (n Node) hasSubgraph() bool {
	return slices.ContainsFunc(n.attributes, func(attribute message) bool {
		return attribute.last(attrGraph) != nil || attribute.last(attrGraphs) != nil
	})
}
