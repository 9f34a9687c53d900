package onnx

import (
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Node is one operator in a graph. It is read-only: to change it, make another with NewNode.
type Node struct {
	Op      string // prefixed with its domain and a dot unless it is a standard operator
	Inputs  []string
	Outputs []string

	encoded    []byte
	attributes [][]byte
}

// NewNode returns a standard operator.
func NewNode(op string, inputs, outputs []string, attributes ...Attribute) Node {
	node := Node{Op: op, Inputs: inputs, Outputs: outputs}
	for _, attribute := range attributes {
		node.attributes = append(node.attributes, attribute.encoded)
	}
	node.encoded = appendBytes(appendBytes(nil, nodeInput, inputs...), nodeOutput, outputs...)
	node.encoded = appendBytes(appendBytes(node.encoded, nodeOp, op), nodeAttribute, node.attributes...)
	return node
}

func parseNode(encoded []byte) (Node, error) {
	fields, err := split(encoded)
	if err != nil {
		return Node{}, err
	}
	op := string(fields.last(nodeOp))
	if domain := string(fields.last(nodeDomain)); !isStandard(domain) {
		op = domain + "." + op
	}
	return Node{op, fields.texts(nodeInput), fields.texts(nodeOutput), encoded, fields.all(nodeAttribute)}, nil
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
		attributes[string(splitOrEmpty(encoded).last(attrName))] = Attribute{encoded}
	}
	return attributes
}

func (n Node) hasSubgraph() bool {
	return slices.ContainsFunc(n.attributes, func(encoded []byte) bool {
		return slices.ContainsFunc(splitOrEmpty(encoded), func(f field) bool {
			return f.number == attrGraph || f.number == attrGraphs
		})
	})
}

// Attribute is a setting of a node. The zero Attribute reads as zero or empty.
type Attribute struct{ encoded []byte }

// Int returns an integer attribute's value.
func (a Attribute) Int() int64 { return splitOrEmpty(a.encoded).int(attrInt) }

// Ints returns a list of integers.
func (a Attribute) Ints() []int64 { return splitOrEmpty(a.encoded).ints(attrInts) }

// Text returns a string attribute's value.
func (a Attribute) Text() string { return string(splitOrEmpty(a.encoded).last(attrText)) }

// Texts returns a list of strings.
func (a Attribute) Texts() []string { return splitOrEmpty(a.encoded).texts(attrTexts) }

// Tensor returns a tensor attribute's value.
func (a Attribute) Tensor() Tensor { return parseTensor(splitOrEmpty(a.encoded).last(attrTensor)) }

// The values of AttributeProto.AttributeType.
const floatKind, intKind, textKind, tensorKind, intsKind, textsKind = 1, 2, 3, 4, 7, 8

func newAttribute(name string, kind int64, value []byte) Attribute {
	return Attribute{append(appendInts(appendBytes(nil, attrName, name), attrType, kind), value...)}
}

// Int makes an integer attribute.
func Int(name string, value int64) Attribute {
	return newAttribute(name, intKind, appendInts(nil, attrInt, value))
}

// Ints makes an attribute that is a list of integers.
func Ints(name string, values ...int64) Attribute {
	return newAttribute(name, intsKind, appendInts(nil, attrInts, values...))
}

// Float makes a float attribute.
func Float(name string, value float32) Attribute {
	tag := protowire.AppendTag(nil, attrFloat, protowire.Fixed32Type)
	return newAttribute(name, floatKind, protowire.AppendFixed32(tag, math.Float32bits(value)))
}

// Text makes a string attribute.
func Text(name, value string) Attribute {
	return newAttribute(name, textKind, appendBytes(nil, attrText, value))
}

// Texts makes an attribute that is a list of strings.
func Texts(name string, values ...string) Attribute {
	return newAttribute(name, textsKind, appendBytes(nil, attrTexts, values...))
}

// TensorAttribute makes an attribute that is a tensor.
func TensorAttribute(name string, value Tensor) Attribute {
	return newAttribute(name, tensorKind, appendBytes(nil, attrTensor, value.encoded))
}
