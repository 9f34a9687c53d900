package onnx

// Open is the size of a dimension that is not fixed.
const Open = -1

// Value is the name and shape of something that flows through a graph.
type Value struct {
	Name string
	Dims []int64 // nil if not stated
}

func parseValues(encoded []message) []Value {
	values := make([]Value, len(encoded))
	for i, fields := range encoded {
		values[i].Name = string(fields.last(valueName))
		for _, dim := range fields.last(valueType).last(typeTensor).last(typeShape).all(shapeDim) {
			size := dim.int(dimSize)
			if size <= 0 {
				size = Open
			}
			values[i].Dims = append(values[i].Dims, size)
		}
	}
	return values
}

func (v Value) encode() []byte {
	var shape []byte
	for _, size := range v.Dims {
		var dim []byte
		if size != Open {
			dim = appendInts(nil, dimSize, size)
		}
		shape = appendBytes(shape, shapeDim, dim)
	}
	tensor := appendInts(nil, typeElement, float32Type)
	if v.Dims != nil {
		tensor = appendBytes(tensor, typeShape, shape)
	}
	return appendBytes(appendBytes(nil, valueName, v.Name), valueType, appendBytes(nil, typeTensor, tensor))
}
