package inference

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/native"
)

// ProbeLimit is how far an output may be from the trainer's own.
const ProbeLimit = 1e-4

var errStocksInteract = errors.New("the manifest says that its stocks are independent, but a probe's scores change " +
	"with the other stocks in the batch; set stocks_interact, or export the bundle again")

// checkProbes runs each probe as it was recorded. If the stocks are said to be independent, it also runs them in
// other company, as tiles will.
func (m *Model) checkProbes(program *native.Program, probes []bundle.Probe) error {
	for _, probe := range probes {
		gap, err := m.probeGap(program, probe, batch{probe.Inputs, probe.Stocks}.whole())
		if err != nil {
			return err
		}
		if gap > ProbeLimit {
			return fmt.Errorf("probe differs by %.2g (limit 1e-4); export the bundle again", gap)
		}
	}
	if m.bundle.StocksInteract {
		return nil
	}
	largest := slices.MaxFunc(probes, func(a, b bundle.Probe) int { return cmp.Compare(a.Stocks, b.Stocks) })
	stocks := batch{largest.Inputs, largest.Stocks}
	half, padded := largest.Stocks/2, tileSize(program.OnGPU)
	// The first half stands alone. The second moves to the top of a padded tile, the shape that scoring uses.
	for _, t := range []tile{
		{stocks, 0, half, half},
		{stocks, half, min(largest.Stocks-half, padded), padded},
	} {
		gap, err := m.probeGap(program, largest, t)
		if err != nil {
			return err
		}
		if gap > ProbeLimit {
			return errStocksInteract
		}
	}
	return nil
}

// probeGap returns the largest difference from the recorded outputs over a tile's stocks. A NaN counts as infinite.
func (m *Model) probeGap(program *native.Program, probe bundle.Probe, t tile) (float64, error) {
	outputs, err := m.run(program, t)
	if err != nil {
		return 0, fmt.Errorf("a probe of %d stocks failed: %w; export the bundle again", t.size, err)
	}
	recorded := [][]float32{probe.Score, probe.Deviation}
	gap := 0.0
	for output, values := range outputs {
		for i, value := range values {
			gap = max(gap, math.Abs(float64(value)-float64(recorded[output][t.first+i])))
		}
	}
	if math.IsNaN(gap) {
		return math.Inf(1), nil
	}
	return gap, nil
}
