package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dailyalpha/dailyalpha/inference/session"
)

// Program is a plan that is ready to run. It holds memory outside Go's heap until it is closed.
type Program struct {
	Plan
	OnGPU    bool
	sessions []*session.Session // by stage; nil for a kernel
	buffers  sync.Pool          // of one buffer a stage
}

// Open makes a session for each stage that needs one.
func (p Plan) Open(options session.Options) (_ *Program, err error) {
	program := &Program{Plan: p, OnGPU: options.CUDA, sessions: make([]*session.Session, len(p.stages))}
	program.buffers.New = func() any { return new(make([][]float32, len(program.sessions))) }
	for i, each := range p.stages {
		if each.kernel != nil {
			continue
		}
		if program.sessions[i], err = session.Open(each.graph, each.reads, each.writes, options); err != nil {
			return nil, errors.Join(err, program.Close())
		}
	}
	program.stages = slices.Clone(p.stages)
	for i := range program.stages {
		program.stages[i].graph = nil // ONNX Runtime has its own copy
	}
	return program, nil
}

// Run fills outputs, which must have the shapes that the graph gives. Inputs must be finite.
// It may be called concurrently.
func (p *Program) Run(inputs, outputs []session.Tensor) error {
	buffers := p.buffers.Get().(*[][]float32)
	defer p.buffers.Put(buffers)
	values := map[string]session.Tensor{}
	for i, name := range p.inputs {
		values[name] = inputs[i]
	}
	read := func(s stage) (tensors []session.Tensor) {
		for _, name := range s.reads {
			tensors = append(tensors, values[name])
		}
		return tensors
	}
	last := len(p.stages) - 1
	for i, each := range p.stages[:last] {
		if each.kernel == nil {
			results := make([]session.Tensor, 1)
			if err := p.sessions[i].Run(read(each), results); err != nil {
				return err
			}
			values[each.writes[0]] = results[0]
			continue
		}
		result, err := each.kernel(read(each), (*buffers)[i])
		if err != nil {
			return fmt.Errorf("%s: %w", strings.Join(each.reads, ", "), err)
		}
		values[each.writes[0]], (*buffers)[i] = result, result.Values
	}
	return p.sessions[last].Run(read(p.stages[last]), outputs)
}

// Close frees the sessions. No Run may be under way.
func (p *Program) Close() (err error) {
	for _, s := range p.sessions {
		if s != nil {
			err = errors.Join(err, s.Close())
		}
	}
	return err
}

// tensorIn uses the buffer's memory if that is enough.
func tensorIn(buffer []float32, dims ...int64) session.Tensor {
	count := 1
	for _, size := range dims {
		count *= int(size)
	}
	return session.Tensor{Dims: dims, Values: slices.Grow(buffer[:0], count)[:count]}
}
