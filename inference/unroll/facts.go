package unroll

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// facts is what is known of a graph's values without running it.
type facts struct {
	constants map[string]onnx.Tensor
	dims      map[string][]int64
	zero      map[string]bool   // all zeros, whatever the shape
	swapped   map[string]string // a value, and the one it is with the first two of three axes swapped
}

func newFacts(model *onnx.Model) *facts {
	f := &facts{map[string]onnx.Tensor{}, map[string][]int64{}, map[string]bool{}, map[string]string{}}
	for _, value := range slices.Concat(model.Described, model.Inputs) {
		f.dims[value.Name] = value.Dims
	}
	for _, tensor := range model.Initializers {
		f.constants[tensor.Name], f.dims[tensor.Name] = tensor, tensor.Dims
	}
	return f
}

// learn notes what a node tells about its first output.
func (f *facts) learn(node onnx.Node) {
	in, out := node.Input(0), node.Output(0)
	switch node.Op {
	case "Constant":
		if value, ok := node.Attributes()["value"]; ok {
			f.constants[out], f.dims[out] = value.Tensor(), value.Tensor().Dims
		}
	case "Identity":
		if tensor, ok := f.constants[in]; ok {
			f.constants[out] = tensor
		}
	case "ConstantOfShape":
		value, given := node.Attributes()["value"]
		f.zero[out] = !given || allZero(value.Tensor())
	case "Slice", "Expand":
		f.zero[out] = f.isZero(in)
	case "Transpose":
		if swapsFirstTwo(node) {
			f.swapped[out] = in
		}
	}
	if dims := f.outputDims(node); dims != nil && f.dims[out] == nil {
		f.dims[out] = dims
	}
}

// outputDims follows a shape through the operators that usually lead up to a GRU. It gives nil for the rest.
func (f *facts) outputDims(node onnx.Node) []int64 {
	first, second := f.dims[node.Input(0)], f.dims[node.Input(1)]
	switch node.Op {
	case "Identity", "Cast", "Clip", "Dropout", "Relu", "LeakyRelu", "Gelu", "Sigmoid", "Tanh",
		"BatchNormalization", "LayerNormalization":
		return first
	case "Transpose":
		return permute(first, node.Attributes()["perm"].Ints())
	case "Add", "Sub", "Mul", "Div":
		// Whichever has three axes keeps the first two, if the other has at most one.
		if len(first) == 3 && f.isVector(node.Input(1)) {
			return leadingTwo(first)
		}
		if len(second) == 3 && f.isVector(node.Input(0)) {
			return leadingTwo(second)
		}
	case "MatMul":
		if len(first) == 3 && len(second) == 2 {
			return leadingTwo(first)
		}
	case "Concat":
		if axis := node.Attributes()["axis"].Int(); len(first) == 3 && (axis == 2 || axis == -1) {
			return leadingTwo(first)
		}
	}
	return nil
}

func (f *facts) isVector(name string) bool {
	tensor, ok := f.constants[name]
	return ok && len(tensor.Dims) <= 1
}

func (f *facts) isZero(name string) bool { return f.zero[name] || allZero(f.constants[name]) }

func allZero(tensor onnx.Tensor) bool {
	values := tensor.Floats()
	return values != nil && !slices.ContainsFunc(values, func(value float32) bool { return value != 0 })
}

func swapsFirstTwo(transpose onnx.Node) bool {
	return slices.Equal(transpose.Attributes()["perm"].Ints(), []int64{1, 0, 2})
}

func leadingTwo(dims []int64) []int64 { return []int64{dims[0], dims[1], onnx.Open} }

func permute(dims, order []int64) []int64 {
	if len(dims) != len(order) {
		return nil
	}
	var permuted []int64
	for _, axis := range order {
		if axis < 0 || axis >= int64(len(dims)) {
			return nil
		}
		permuted = append(permuted, dims[axis])
	}
	return permuted
}
