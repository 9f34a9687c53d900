package unroll

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// The positions of a GRU node's inputs and outputs.
const (
	inputX, inputW, inputR, inputB, inputLengths, inputState = 0, 1, 2, 3, 4, 5
	outputStates, outputLast                                 = 0, 1
)

// unroll replaces a GRU node, and reports whether it could.
func (r *rewriter) unroll(node onnx.Node) bool {
	attributes := node.Attributes()
	w, ok := r.weightsOf(node)
	if !ok || node.Input(inputLengths) != "" || !isPlain(attributes, w.hidden) {
		return false
	}
	timeAxis := attributes["layout"].Int()
	inputs := r.stepsOf(node.Input(inputX), timeAxis)
	if inputs == nil {
		return false
	}

	c := r.newCell(w, attributes["linear_before_reset"].Int() != 0)
	state := node.Input(inputState)
	states := make([]string, len(inputs))
	if state == "" || r.isZero(state) {
		states[0] = c.firstStep(inputs[0])
	} else {
		states[0] = c.step(inputs[0], r.op("Reshape", state, r.shape(onnx.Open, w.hidden)))
	}
	for t := 1; t < len(inputs); t++ {
		states[t] = c.step(inputs[t], states[t-1])
	}

	if name := node.Output(outputStates); name != "" {
		r.defineSequence(name, sequence{steps: states, width: w.hidden, timeAxis: timeAxis, withDirection: true})
	}
	if name := node.Output(outputLast); name != "" {
		dims := slices.Insert([]int64{onnx.Open, w.hidden}, int(timeAxis), 1)
		r.define(name, "Reshape", []string{states[len(states)-1], r.shape(dims...)})
	}
	return true
}

// isPlain accepts only attributes and values that the cell implements, so one added to ONNX later is not ignored.
func isPlain(attributes map[string]onnx.Attribute, hidden int64) bool {
	for name, value := range attributes {
		known := false
		switch name {
		case "hidden_size":
			known = value.Int() == hidden
		case "linear_before_reset":
			known = true
		case "layout":
			known = value.Int() == 0 || value.Int() == 1
		case "direction":
			known = value.Text() == "forward"
		case "activations":
			known = slices.Equal(value.Texts(), []string{"Sigmoid", "Tanh"})
		}
		if !known {
			return false
		}
	}
	return true
}
