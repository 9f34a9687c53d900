package inference

import (
	"errors"
	"fmt"
	"math"
)

// Prediction holds, for each seed in the manifest's order, one value a stock.
type Prediction struct {
	Scores     [][]float32
	Deviations [][]float32 // nil if the model predicts none
}

// Predict scores a cross-section. Inputs are row-major and named as in the manifest; they are only read.
// An input or output that is NaN or infinite is an error: trees would turn such an input into a plausible score.
func (m *Model) Predict(inputs map[string][]float32, stocks int) (Prediction, error) {
	prediction, err := m.predict(batch{inputs, stocks})
	if err != nil {
		return Prediction{}, fmt.Errorf("%s: %w", m.bundle, err)
	}
	return prediction, nil
}

func (m *Model) predict(day batch) (p Prediction, err error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.programs == nil {
		return p, errors.New("it has been closed")
	}
	if err := m.bundle.CheckInputs(day.inputs, day.stocks); err != nil {
		return p, err
	}
	for range m.programs {
		p.Scores = append(p.Scores, make([]float32, day.stocks))
		if m.bundle.Outputs.Deviation != "" {
			p.Deviations = append(p.Deviations, make([]float32, day.stocks))
		}
	}
	// A seed's tiles go together, so that its weights stay in the cache.
	tiles := m.tiles(m.programs[0], day)
	return p, m.runtime.workers.each(len(m.programs)*len(tiles), func(task int) error {
		seed, t := task/len(tiles), tiles[task%len(tiles)]
		if seed == 0 {
			if err := t.checkFinite(m.bundle.Inputs); err != nil {
				return err
			}
		}
		outputs, err := m.run(m.programs[seed], t)
		if err != nil {
			return err
		}
		copy(p.Scores[seed][t.first:], outputs[0])
		if p.Deviations != nil {
			copy(p.Deviations[seed][t.first:], outputs[1])
		}
		for i, name := range m.outputNames() {
			if at := firstNotFinite(outputs[i]); at >= 0 {
				return fmt.Errorf("seed %d gave %s %v for stock %d of %d; check the inputs or train it again",
					m.bundle.Seeds[seed].Seed, name, outputs[i][at], t.first+at+1, day.stocks)
			}
		}
		return nil
	})
}

// firstNotFinite returns the index of the first NaN or infinity, or -1.
func firstNotFinite(values []float32) int {
	const exponent = 0xff << 23
	for i, value := range values {
		if math.Float32bits(value)&exponent == exponent {
			return i
		}
	}
	return -1
}
