package unroll

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// sequence is a value that is also at hand as one [stocks, width] matrix a step. Whatever reads it a step at a time
// takes those, so the states of a layer are seldom joined and never transposed.
type sequence struct {
	steps    []string
	width    int64
	timeAxis int64 // 0 or 1; the stocks are on the other
	// withDirection says that a GRU's axis of directions, of size 1, still follows the time axis.
	withDirection bool
}

func (s sequence) dims() []int64 {
	dims := []int64{int64(len(s.steps)), onnx.Open, s.width}
	if s.timeAxis == 1 {
		dims[0], dims[1] = dims[1], dims[0]
	}
	if s.withDirection {
		dims = slices.Insert(dims, int(s.timeAxis)+1, 1)
	}
	return dims
}

// defineSequence gives the name its whole tensor, and remembers the steps.
func (r *rewriter) defineSequence(name string, s sequence) {
	// Side by side, [stocks, width] matrices have the memory order of [stocks, steps, width]; stacked, of the reverse.
	r.define(name, "Reshape", []string{r.concat(s.timeAxis, s.steps...), r.shape(s.dims()...)})
	r.sequences[name], r.dims[name] = s, s.dims()
}

// shortCut replaces a node that only rearranges a sequence or picks one step of it, and reports whether it did.
func (r *rewriter) shortCut(node onnx.Node) bool {
	s, ok := r.sequences[node.Input(0)]
	if !ok {
		return false
	}
	rank := int64(len(s.dims()))
	switch {
	case node.Op == "Squeeze" && s.withDirection:
		axes := node.Attributes()["axes"].Ints()
		if node.Input(1) != "" {
			axes = r.constants[node.Input(1)].Ints()
		}
		if len(axes) != 1 || fromStart(axes[0], rank) != s.timeAxis+1 {
			return false
		}
		s.withDirection = false
	case node.Op == "Transpose" && !s.withDirection && swapsFirstTwo(node):
		s.timeAxis = 1 - s.timeAxis
	case node.Op == "Gather" && !s.withDirection && fromStart(node.Attributes()["axis"].Int(), rank) == s.timeAxis:
		return r.pickStep(node, s)
	default:
		return false
	}
	r.defineSequence(node.Output(0), s)
	return true
}

func (r *rewriter) pickStep(gather onnx.Node, s sequence) bool {
	index := r.constants[gather.Input(1)]
	if len(index.Dims) != 0 || index.Ints() == nil {
		return false
	}
	step := fromStart(index.Ints()[0], int64(len(s.steps)))
	if step < 0 || step >= int64(len(s.steps)) {
		return false
	}
	r.define(gather.Output(0), "Identity", []string{s.steps[step]})
	return true
}

// stepsOf returns a value of three axes as one matrix a step, or nil if their number is unknown or too large.
func (r *rewriter) stepsOf(name string, timeAxis int64) []string {
	if s, ok := r.sequences[name]; ok && !s.withDirection && s.timeAxis == timeAxis {
		return s.steps
	}
	dims := r.dims[name]
	if len(dims) != 3 || dims[timeAxis] < 1 || dims[timeAxis] > maxSteps {
		return nil
	}
	steps := make([]string, dims[timeAxis])
	if source, ok := r.swapped[name]; ok {
		name, timeAxis = source, 1-timeAxis
	}
	for step := range steps {
		index := r.constant(onnx.IntTensor(r.newName(), []int64{int64(step)}))
		steps[step] = r.define(r.newName(), "Gather", []string{name, index}, onnx.Int("axis", timeAxis))
	}
	return steps
}

// fromStart resolves an index that counts from the end when negative.
func fromStart(index, length int64) int64 {
	if index < 0 {
		return index + length
	}
	return index
}
