package onnx

import (
	"encoding/binary"
	"slices"
)

// The values of TensorProto.DataType.
const float32Type, uint8Type, int64Type = 1, 2, 7

// Tensor is a constant. It is read-only.
type Tensor struct {
	Name string
	Dims []int64

	encoded message
}

// FloatTensor makes a float32 constant from row-major values.
func FloatTensor(name string, values []float32, dims ...int64) Tensor {
	return newTensor(name, float32Type, dims, encodeFloats(values))
}

// ByteTensor makes a uint8 constant.
func ByteTensor(name string, values []byte, dims ...int64) Tensor {
	return newTensor(name, uint8Type, dims, values)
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

func parseTensor(encoded message) Tensor {
	return Tensor{string(encoded.last(tensorName)), encoded.ints(tensorDims), encoded}
}

// Floats returns the values, or nil unless the tensor is float32 and as long as its dimensions say.
func (t Tensor) Floats() []float32 {
	raw := t.encoded.last(tensorRaw)
	if raw == nil {
		raw = t.encoded.fixed(tensorFloats)
	}
	if t.encoded.int(tensorType) != float32Type || len(raw)%4 != 0 || !t.Holds(len(raw)/4) {
		return nil
	}
	return decodeFloats(raw)
}

// Bytes returns the values, or nil unless the tensor is uint8 and as long as its dimensions say.
func (t Tensor) Bytes() []byte {
	values := slices.Clone(t.encoded.last(tensorRaw))
	for _, value := range t.encoded.ints(tensorSmallInts) {
		values = append(values, byte(value))
	}
	if t.encoded.int(tensorType) != uint8Type || !t.Holds(len(values)) {
		return nil
	}
	return values
}

// Ints returns the values, or nil unless the tensor is int64 and as long as its dimensions say.
func (t Tensor) Ints() []int64 {
	values := t.encoded.ints(tensorInts)
	for raw := t.encoded.last(tensorRaw); len(raw) >= 8; raw = raw[8:] {
		values = append(values, int64(binary.LittleEndian.Uint64(raw)))
	}
	if t.encoded.int(tensorType) != int64Type || !t.Holds(len(values)) {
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

func encodeFloats(values []float32) []byte {
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // It fails only on types without a fixed size.
	return raw
}

func decodeFloats(raw []byte) []float32 {
	values := make([]float32, len(raw)/4)
	_, _ = binary.Decode(raw, binary.LittleEndian, values) // It fails only if raw is too short.
	return values
}
