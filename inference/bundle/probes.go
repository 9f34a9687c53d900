package bundle

import (
	"errors"
	"fmt"
)

// Probe is a synthetic batch with the outputs that the training library itself gave for it.
type Probe struct {
	Stocks    int                  `json:"stocks"`
	Inputs    map[string][]float32 `json:"inputs"` // by Input.Name, row-major
	Score     []float32            `json:"score"`
	Deviation []float32            `json:"deviation,omitempty"`
}

// ReadProbes returns a seed's probes, once they have matched their hash and the manifest's shapes.
// They cover at least two batch sizes.
func (b *Bundle) ReadProbes(seed Seed) ([]Probe, error) {
	text, err := b.read(seed.Probes, MaxProbesBytes)
	if err != nil {
		return nil, err
	}
	probes, err := b.parseProbes(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w; export the bundle again", b, seed.Probes.Name, err)
	}
	return probes, nil
}

func (m *Manifest) parseProbes(text []byte) ([]Probe, error) {
	var probes []Probe
	if err := decodeStrictly(text, &probes); err != nil {
		return nil, err
	}
	sizes := map[int]bool{}
	for i, probe := range probes {
		if err := m.validateProbe(probe); err != nil {
			return nil, fmt.Errorf("probe %d: %w", i+1, err)
		}
		sizes[probe.Stocks] = true
	}
	if len(sizes) < 2 {
		return nil, errors.New("probes must cover two batch sizes")
	}
	return probes, nil
}

func (m *Manifest) validateProbe(probe Probe) error {
	if probe.Stocks < 1 || len(probe.Score) != probe.Stocks {
		return fmt.Errorf("%d scores for %d stocks", len(probe.Score), probe.Stocks)
	}
	deviations := 0
	if m.Outputs.Deviation != "" {
		deviations = probe.Stocks
	}
	if len(probe.Deviation) != deviations {
		return fmt.Errorf("%d deviations, not %d", len(probe.Deviation), deviations)
	}
	return m.CheckInputs(probe.Inputs, probe.Stocks)
}

// CheckInputs reports an input that is absent from a batch or has the wrong length. Other entries are ignored.
func (m *Manifest) CheckInputs(inputs map[string][]float32, stocks int) error {
	for _, input := range m.Inputs {
		values, ok := inputs[input.Name]
		if !ok {
			return fmt.Errorf("input %s is missing", input.Name)
		}
		if len(values) != input.Len(stocks) {
			return fmt.Errorf("input %s has %d values, but %d stocks need %d", input.Name, len(values), stocks, input.Len(stocks))
		}
	}
	return nil
}
