package inference

import (
	"fmt"
	"sync"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/native"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// Model is a bundle that has passed its probes and is ready to score. It is safe for concurrent use.
type Model struct {
	bundle  *bundle.Bundle
	runtime *Runtime

	mu       sync.RWMutex      // keeps Close from freeing a session that is running
	programs []*native.Program // by seed; nil once closed
}

// Load checks a bundle's files against their hashes, makes a session for each seed and runs its probes.
// The caller must close the model.
func (rt *Runtime) Load(b *bundle.Bundle) (*Model, error) {
	m := &Model{bundle: b, runtime: rt, programs: make([]*native.Program, len(b.Seeds))}
	if err := rt.workers.each(len(b.Seeds), m.loadSeed); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Model) loadSeed(index int) error {
	seed := m.bundle.Seeds[index]
	graph, err := m.bundle.ReadGraph(seed)
	if err != nil {
		return err
	}
	probes, err := m.bundle.ReadProbes(seed)
	if err != nil {
		return err
	}
	if m.programs[index], err = m.open(graph); err != nil {
		return fmt.Errorf("%s: %s: %w; export the bundle again", m.bundle, seed.Graph.Name, err)
	}
	if err := m.checkProbes(m.programs[index], probes); err != nil {
		return fmt.Errorf("%s: %w", m.bundle, err)
	}
	return nil
}

func (m *Model) open(graph []byte) (*native.Program, error) {
	var inputs []string
	for _, input := range m.bundle.Inputs {
		inputs = append(inputs, input.Name)
	}
	plan, err := native.Split(graph, inputs, m.outputNames())
	if err != nil {
		return nil, err
	}
	// CUDA has no operator for trees. It has for GRUs, so every other graph goes to it whole.
	options := m.runtime.sessionOptions()
	if options.CUDA = options.CUDA && !plan.HasTrees; options.CUDA {
		if plan, err = native.Whole(graph, inputs, m.outputNames()); err != nil {
			return nil, err
		}
	}
	return plan.Open(options)
}

// outputNames returns the score, then the deviation if there is one.
func (m *Model) outputNames() []string {
	outputs := m.bundle.Outputs
	if outputs.Deviation == "" {
		return []string{outputs.Score}
	}
	return []string{outputs.Score, outputs.Deviation}
}

// Close waits for predictions under way and frees the sessions. It may be called more than once.
func (m *Model) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, program := range m.programs {
		if program != nil {
			_ = program.Close() // Releasing a session cannot fail.
		}
	}
	m.programs = nil
	session.ReturnFreedMemory()
}
