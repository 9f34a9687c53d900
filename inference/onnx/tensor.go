package onnx

import (
	"encoding/binary"
	"math"
)

// The values of TensorProto.DataType.
const float32Type, int64Type = 1, 7

// Tensor is a constant. It is read-only.
type Tensor struct {
	Name string
	Dims []int64

	encoded []byte
	fields  message
}

// FloatTensor makes a float32 constant from row-major values.
func FloatTensor(name string, values []float32, dims ...int64) Tensor {
	raw := make([]byte, 0, 4*len(values))
	for _, value := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(value))
	}
	return newTensor(name, float32Type, dims, raw)
}

// IntTensor makes an int64 constant. Without dims it is a scalar.
func IntTensor(name string, values []int64, dims ...int64) Tensor {
	raw := make([]byte, 0, 8*len(values))
	for _, value := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(value))
	}
	return newTensor(name, int64Type, dims, raw)
}

func newTensor(name string, kind int64, dims []int64, raw []byte) Tensor {
	encoded := appendInts(appendInts(nil, tensorDims, dims...), tensorType, kind)
	return parseTensor(appendBytes(appendBytes(encoded, tensorName, name), tensorRaw, raw))
}

func parseTensor(encoded []byte) Tensor {
	fields := splitOrEmpty(encoded)
	return Tensor{string(fields.last(tensorName)), fields.ints(tensorDims), encoded, fields}
}

// Floats returns the values, or nil unless the tensor is float32 and as long as its dimensions say.
func (t Tensor) Floats() []float32 {
	raw := t.fields.last(tensorRaw)
	if raw == nil {
		// Packed or not, a repeated float is a run of the same four bytes.
		for _, f := range t.fields {
			if f.number == tensorFloats {
				raw = append(raw, f.value...)
			}
		}
	}
	if t.fields.int(tensorType) != float32Type || len(raw)%4 != 0 || !t.Holds(len(raw)/4) {
		return nil
	}
	values := make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values
}

// Ints returns the values, or nil unless the tensor is int64 and as long as its dimensions say.
func (t Tensor) Ints() []int64 {
	values := t.fields.ints(tensorInts)
	for raw := t.fields.last(tensorRaw); len(raw) >= 8; raw = raw[8:] {
		values = append(values, int64(binary.LittleEndian.Uint64(raw)))
	}
	if t.fields.int(tensorType) != int64Type || !t.Holds(len(values)) {
		return nil
	}
	return values
}

// Holds reports whether the dimensions multiply to count. It divides, so that wild ones cannot overflow.
func (t Tensor) Holds(count int) bool {
	left := int64(count)
	for _, size := range t.Dims {
		if size <= 0 || left%size != 0 {
			return false
		}
		left /= size
	}
	return left == 1
}
