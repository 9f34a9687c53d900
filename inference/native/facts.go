package native

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// facts is what is known of a graph's values without running it.
type facts struct {
	constants map[string]onnx.Tensor
	zero      map[string]bool      // all zeros, whatever the shape
	makers    map[string]onnx.Node // by their first output
	joined    map[string]joined
}

// joined is a value whose rows are those of some of the graph's inputs, flattened and side by side.
type joined struct {
	inputs []string
	dims   []int64 // after the first
}

func newFacts(model *onnx.Model, inputs []string) *facts {
	f := &facts{map[string]onnx.Tensor{}, map[string]bool{}, map[string]onnx.Node{}, map[string]joined{}}
	for _, tensor := range model.Initializers {
		if !slices.Contains(inputs, tensor.Name) {
			f.constants[tensor.Name] = tensor
		}
	}
	for _, value := range model.Inputs {
		if slices.Contains(inputs, value.Name) && len(value.Dims) > 1 {
			f.joined[value.Name] = joined{[]string{value.Name}, value.Dims[1:]}
		}
	}
	return f
}

// learn notes what a node tells about its first output.
func (f *facts) learn(node onnx.Node) {
	in, out := node.Input(0), node.Output(0)
	f.makers[out] = node
	switch node.Op {
	case "Constant":
		if value, ok := node.Attributes()["value"]; ok {
			f.constants[out] = value.Tensor()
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
	case "Flatten", "Reshape":
		if rows, ok := f.joined[in]; ok && f.flattens(node, rows.dims) {
			f.joined[out] = joined{rows.inputs, []int64{onnx.Open}}
		}
	case "Concat":
		f.learnConcat(node)
	}
}

// flattens reports whether a Flatten or Reshape makes one row of each stock's values.
func (f *facts) flattens(node onnx.Node, dims []int64) bool {
	if node.Op == "Flatten" {
		axis, given := node.Attributes()["axis"]
		return !given || axis.Int() == 1
	}
	shape := f.constants[node.Input(1)].Ints()
	return len(shape) == 2 && shape[0] == onnx.Open && onnx.Tensor{Dims: dims}.Holds(int(shape[1]))
}

func (f *facts) learnConcat(node onnx.Node) {
	if axis := node.Attributes()["axis"].Int(); axis != 1 && axis != -1 {
		return
	}
	var inputs []string
	for _, name := range node.Inputs {
		rows := f.joined[name]
		// Joins of joins could double at every node.
		if inputs = append(inputs, rows.inputs...); len(rows.dims) != 1 || len(rows.inputs) > 1 {
			return
		}
	}
	f.joined[node.Output(0)] = joined{inputs, []int64{onnx.Open}}
}

// isAxis reports whether a Squeeze or a reduction, of a value with so many axes, names this one alone.
func (f *facts) isAxis(node onnx.Node, axis, rank int64) bool {
	named := node.Attributes()["axes"].Ints()
	if node.Input(1) != "" {
		named = f.constants[node.Input(1)].Ints()
	}
	return len(named) == 1 && (named[0] == axis || named[0] == axis-rank)
}

func (f *facts) isZero(name string) bool { return f.zero[name] || allZero(f.constants[name]) }

func allZero(tensor onnx.Tensor) bool {
	values := tensor.Floats()
	return values != nil && !slices.ContainsFunc(values, func(value float32) bool { return value != 0 })
}

func swapsFirstTwo(transpose onnx.Node) bool {
	return slices.Equal(transpose.Attributes()["perm"].Ints(), []int64{1, 0, 2})
}
