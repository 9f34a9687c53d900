// Package adapt fits a user's own ONNX graph to the contract of a bundle.
package adapt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

// The names by which the outputs of a graph with several are known.
const (
	scoreName     = "score"
	deviationName = "deviation"
)

// Graph is a graph that meets the contract, with the names of its inputs and outputs.
type Graph struct {
	Encoded []byte
	Inputs  []bundle.Input
	Outputs bundle.Outputs
}

// Fit pairs a graph's inputs, in order, with those of the feature sets, which it names. An input that takes a set's
// values in another shape, and an output that is a column, get a Reshape node. Otherwise the bytes stay as they are.
func Fit(encoded []byte, sets []bundle.Input) (Graph, error) {
	model, err := onnx.Parse(encoded)
	if err != nil {
		return Graph{}, fmt.Errorf("%w; export it again, whole and as one file", err)
	}
	fed, nodes := model.Fed(), len(model.Nodes)
	if len(fed) != len(sets) {
		return Graph{}, fmt.Errorf("its inputs are %s; give --features one set for each, in that order", names(fed))
	}
	g := Graph{Encoded: encoded, Inputs: slices.Clone(sets)}
	for i, value := range fed {
		if g.Inputs[i].Name, err = fitInput(model, value, sets[i]); err != nil {
			return Graph{}, err
		}
	}
	if g.Outputs, err = fitOutputs(model); err != nil {
		return Graph{}, err
	}
	if len(model.Nodes) > nodes {
		g.Encoded = model.Encode()
	}
	return g, nil
}

func fitInput(model *onnx.Model, value onnx.Value, set bundle.Input) (name string, err error) {
	if value.Dims == nil {
		return value.Name, nil
	}
	if first := value.Dims[0]; first != onnx.Open && (!set.PerDay || first != 1) {
		return "", fmt.Errorf("input %.60q is fixed at %d stocks; export it with that dimension left open (dynamic_axes in PyTorch)", value.Name, first)
	}
	wanted := []int64{onnx.Open}
	for _, size := range set.Shape {
		wanted = append(wanted, int64(size))
	}
	if slices.EqualFunc(value.Dims[1:], wanted[1:], func(has, wants int64) bool { return has == wants || has == onnx.Open }) {
		return value.Name, nil
	}
	if !(onnx.Tensor{Dims: value.Dims[1:]}).Holds(set.Width()) {
		return "", fmt.Errorf("input %.60q takes %v values a stock, and %s has %v; name the set that it was trained on",
			value.Name, value.Dims[1:], set.FeatureSet, set.Shape)
	}
	name = value.Name + "/" + set.FeatureSet
	model.ReshapeInput(value, onnx.Value{Name: name, Dims: wanted})
	return name, nil
}

func fitOutputs(model *onnx.Model) (outputs bundle.Outputs, err error) {
	original := model.Outputs
	for _, value := range original {
		switch {
		case len(original) == 1 || value.Name == scoreName:
			outputs.Score, err = fitOutput(model, value)
		case value.Name == deviationName:
			outputs.Deviation, err = fitOutput(model, value)
		}
		if err != nil {
			return outputs, err
		}
	}
	if outputs.Score == "" {
		return outputs, fmt.Errorf("its outputs are %s; export it with one output, or name one %s", names(original), scoreName)
	}
	return outputs, nil
}

func fitOutput(model *onnx.Model, value onnx.Value) (name string, err error) {
	if len(value.Dims) == 1 {
		return value.Name, nil
	}
	if len(value.Dims) > 1 && slices.Max(value.Dims[1:]) > 1 {
		return "", fmt.Errorf("output %.60q has %v values a stock; make the graph give one", value.Name, value.Dims[1:])
	}
	name = value.Name + "/flat"
	model.FlattenOutput(value, name)
	return name, nil
}

func names(values []onnx.Value) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, fmt.Sprintf("%.60q", value.Name))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
