package native

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

var costlyOps = []string{"MatMul", "Gemm", "Einsum", "Conv", "ConvTranspose", "Attention", "GRU", "LSTM", "RNN"}

// splitter builds the new list of nodes. It defines every value of a node that it replaces, needed or not,
// and leaves it to pruning to drop the rest.
type splitter struct {
	*facts
	model   *onnx.Model
	prefix  string // found nowhere in the original, so new names cannot clash
	names   int
	states  map[string]states
	kernels map[string]stage // by the value that each writes
	given   []onnx.Value     // those values
	planned map[string]bool  // false while a value waits for what it reads
	plan    Plan
	// A stage computes again what it shares with another. These tell whether that is costly.
	costly      map[string]bool
	repeatsWork bool
}

func newSplitter(model *onnx.Model, inputs []string) *splitter {
	s := &splitter{
		facts: newFacts(model, inputs), model: model, prefix: "native/", plan: Plan{inputs: inputs},
		states: map[string]states{}, kernels: map[string]stage{}, planned: map[string]bool{}, costly: map[string]bool{},
	}
	for _, name := range inputs {
		s.planned[name] = true
	}
	return s
}

// planGraph adds the stage that computes these values, after the kernels that it needs.
func (s *splitter) planGraph(writes []string) error {
	part, given := s.model.Part(s.given, writes)
	for _, node := range part.Nodes {
		if slices.Contains(costlyOps, node.Op) {
			key := strings.Join(node.Outputs, ",")
			s.repeatsWork, s.costly[key] = s.repeatsWork || s.costly[key], true
		}
	}
	return s.planStage(stage{reads: slices.Concat(s.plan.inputs, given), writes: writes, graph: part.Encode()})
}

func (s *splitter) planStage(next stage) error {
	for _, name := range next.reads {
		if err := s.planValue(name); err != nil {
			return err
		}
	}
	s.plan.stages = append(s.plan.stages, next)
	return nil
}

func (s *splitter) planValue(name string) error {
	switch done, begun := s.planned[name]; {
	case done:
		return nil
	case begun:
		return errors.New("its nodes form a cycle")
	}
	s.planned[name] = false
	defer func() { s.planned[name] = true }()
	if kernel, ok := s.kernels[name]; ok {
		return s.planStage(kernel)
	}
	return s.planGraph([]string{name})
}

// addKernel returns the name of the kernel's result, which has these dimensions.
func (s *splitter) addKernel(kernel kernelFunc, reads []string, dims ...int64) string {
	name := s.newName()
	s.kernels[name] = stage{reads: reads, writes: []string{name}, kernel: kernel}
	s.given = append(s.given, onnx.Value{Name: name, Dims: dims})
	return name
}

func (s *splitter) newName() string {
	s.names++
	return s.prefix + strconv.Itoa(s.names)
}

// define adds a node whose one output has the given name.
func (s *splitter) define(output, op string, inputs []string, attributes ...onnx.Attribute) string {
	s.model.Nodes = append(s.model.Nodes, onnx.NewNode(op, inputs, []string{output}, attributes...))
	return output
}
