// Package onnx reads and edits the parts of an ONNX file that the engine needs, straight from the protobuf encoding.
// Whatever it does not understand it carries through unchanged.
package onnx

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers, from onnx.proto.
const (
	modelIRVersion, modelGraph, modelOpset                        = 1, 7, 8
	opsetDomain, opsetVersion                                     = 1, 2
	graphNode, graphName, graphInitializer                        = 1, 2, 5
	graphInput, graphOutput, graphValueInfo                       = 11, 12, 13
	nodeInput, nodeOutput, nodeOp, nodeAttribute, nodeDomain      = 1, 2, 4, 5, 7
	attrName, attrFloat, attrInt, attrText, attrTensor, attrGraph = 1, 2, 3, 4, 5, 6
	attrFloats, attrInts, attrTexts, attrGraphs, attrType         = 7, 8, 9, 11, 20
	tensorDims, tensorType, tensorFloats, tensorInts, tensorName  = 1, 2, 4, 7, 8
	tensorSmallInts, tensorRaw, tensorLocation                    = 5, 9, 14
	valueName, valueType, typeTensor, typeElement, typeShape      = 1, 2, 1, 1, 2
	shapeDim, dimSize                                             = 1, 1
)

// field is one field of a message. Its slices point into the encoding.
type field struct {
	number protowire.Number
	kind   protowire.Type
	value  []byte // without tag or length
	whole  []byte
}

// message is an encoded protobuf message. It is read anew for each question, as a list of its fields would take
// thirty times its bytes for the attributes of trees.
type message []byte

// check returns an error unless the message is whole fields. What they hold is not checked.
func (m message) check() error {
	for len(m) > 0 {
		_, _, length := protowire.ConsumeField(m)
		if length < 0 {
			return fmt.Errorf("not an ONNX file: %w", protowire.ParseError(length))
		}
		m = m[length:]
	}
	return nil
}

// fields yields them in order, up to one that is malformed.
func (m message) fields(yield func(field) bool) {
	for len(m) > 0 {
		number, kind, tagLength := protowire.ConsumeTag(m)
		if tagLength < 0 {
			return
		}
		valueLength := protowire.ConsumeFieldValue(number, kind, m[tagLength:])
		if valueLength < 0 {
			return
		}
		f := field{number: number, kind: kind, value: m[tagLength:][:valueLength], whole: m[:tagLength+valueLength]}
		if kind == protowire.BytesType {
			f.value, _ = protowire.ConsumeBytes(f.value)
		}
		if m = m[len(f.whole):]; !yield(f) {
			return
		}
	}
}

// all returns the values of a repeated string or message.
func (m message) all(number protowire.Number) []message {
	var values []message
	for f := range m.fields {
		if f.number == number && f.kind == protowire.BytesType {
			values = append(values, f.value)
		}
	}
	return values
}

// last returns a string or message, or nil if it is absent.
func (m message) last(number protowire.Number) message {
	values := m.all(number)
	if len(values) == 0 {
		return nil
	}
	return values[len(values)-1]
}

func (m message) texts(number protowire.Number) []string {
	var texts []string
	for _, value := range m.all(number) {
		texts = append(texts, string(value))
	}
	return texts
}

// ints returns a repeated integer, packed or not.
func (m message) ints(number protowire.Number) []int64 {
	var values []int64
	for f := range m.fields {
		for rest := f.value; f.number == number && len(rest) > 0; {
			value, length := protowire.ConsumeVarint(rest)
			if length < 0 {
				return nil
			}
			values, rest = append(values, int64(value)), rest[length:]
		}
	}
	return values
}

// fixed returns the bytes of a repeated float, which are the same whether it is packed or not.
func (m message) fixed(number protowire.Number) (raw []byte) {
	for f := range m.fields {
		if f.number == number {
			raw = append(raw, f.value...)
		}
	}
	return raw
}

func (m message) int(number protowire.Number) int64 {
	values := m.ints(number)
	if len(values) == 0 {
		return 0
	}
	return values[len(values)-1]
}

// without encodes the message less some fields.
func (m message) without(numbers ...protowire.Number) message {
	var encoded message
	for f := range m.fields {
		if !slices.Contains(numbers, f.number) {
			encoded = append(encoded, f.whole...)
		}
	}
	return encoded
}

func appendBytes[T ~string | ~[]byte](to []byte, number protowire.Number, values ...T) []byte {
	for _, value := range values {
		to = protowire.AppendTag(to, number, protowire.BytesType)
		to = append(protowire.AppendVarint(to, uint64(len(value))), value...)
	}
	return to
}

func appendInts(to []byte, number protowire.Number, values ...int64) []byte {
	for _, value := range values {
		to = protowire.AppendVarint(protowire.AppendTag(to, number, protowire.VarintType), uint64(value))
	}
	return to
}
