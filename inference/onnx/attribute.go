package onnx

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Attribute is a setting of a node. The zero Attribute reads as zero or empty.
type Attribute struct{ encoded message }

// Int returns an integer attribute's value.
func (a Attribute) Int() int64 { return a.encoded.int(attrInt) }

// Ints returns a list of integers.
func (a Attribute) Ints() []int64 { return a.encoded.ints(attrInts) }

// Floats returns a list of floats.
func (a Attribute) Floats() []float32 { return decodeFloats(a.encoded.fixed(attrFloats)) }

// Text returns a string attribute's value.
func (a Attribute) Text() string { return string(a.encoded.last(attrText)) }

// Texts returns a list of strings.
func (a Attribute) Texts() []string { return a.encoded.texts(attrTexts) }

// Tensor returns a tensor attribute's value.
func (a Attribute) Tensor() Tensor { return parseTensor(a.encoded.last(attrTensor)) }

// The values of AttributeProto.AttributeType.
const floatKind, intKind, textKind, tensorKind, floatsKind, intsKind, textsKind = 1, 2, 3, 4, 6, 7, 8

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

// Floats makes an attribute that is a list of floats.
func Floats(name string, values ...float32) Attribute {
	return newAttribute(name, floatsKind, appendBytes(nil, attrFloats, encodeFloats(values)))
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
