package inference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/native"
)

// probeStocks keeps the probes of a graph that can take few stocks small, as they run at every load.
const probeStocks = 13

// Examine runs a graph that is in no bundle yet on one day's inputs. It finds out whether stocks interact, by scoring
// them in other company, and records probes. The manifest needs only its inputs and outputs.
func (rt *Runtime) Examine(graph []byte, manifest bundle.Manifest, inputs map[string][]float32, stocks int) (probes []bundle.Probe, interact bool, err error) {
	m := &Model{bundle: &bundle.Bundle{Manifest: manifest}, runtime: rt}
	program, err := m.open(graph)
	if err != nil {
		return nil, false, err
	}
	defer program.Close() //nolint:errcheck // releasing a session cannot fail
	day := batch{inputs, stocks}
	whole, err := m.record(program, day, stocks)
	if err != nil {
		return nil, false, err
	}
	// A graph that picks its best k stocks, say, cannot take just a few.
	for size := min(probeStocks, stocks); size <= stocks && probes == nil; size = min(4*size, max(stocks, size+1)) {
		smaller, smallerErr := m.record(program, day, size-1)
		larger, largerErr := m.record(program, day, size)
		if err = cmp.Or(smallerErr, largerErr); err == nil {
			probes = []bundle.Probe{smaller, larger}
		}
	}
	return probes, m.stocksInteract(program, whole), err
}

// record returns a probe of the day's first stocks.
func (m *Model) record(program *native.Program, day batch, stocks int) (bundle.Probe, error) {
	t := tile{day, 0, stocks, stocks}
	outputs, err := m.run(program, t)
	if err != nil {
		return bundle.Probe{}, fmt.Errorf("it fails on %d stocks: %w", stocks, err)
	}
	if slices.ContainsFunc(outputs, func(values []float32) bool { return firstNotFinite(values) >= 0 }) {
		return bundle.Probe{}, fmt.Errorf("it gives NaN or infinity on %d stocks", stocks)
	}
	probe := bundle.Probe{Stocks: stocks, Inputs: map[string][]float32{}, Score: outputs[0]}
	if len(outputs) > 1 {
		probe.Deviation = outputs[1]
	}
	for _, input := range m.bundle.Inputs {
		probe.Inputs[input.Name] = t.values(input)
	}
	return probe, nil
}

// stocksInteract compares the whole day with stocks alone, shifted by one place, and in the padded tiles of scoring.
// In doubt it says yes, which costs only speed.
func (m *Model) stocksInteract(program *native.Program, whole bundle.Probe) bool {
	day, n := batch{whole.Inputs, whole.Stocks}, whole.Stocks
	_, deviation := crosssection.MeanDeviation(whole.Score)
	others := []tile{{day, 0, 1, 1}, {day, n - 1, 1, 1}, {day, 1, n - 1, n - 1}}
	return slices.ContainsFunc(append(others, m.tiles(program, day)...), func(t tile) bool {
		gap, err := m.probeGap(program, whole, t)
		return err != nil || gap > ProbeLimit*min(1, deviation)
	})
}
