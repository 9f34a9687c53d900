package kernel

import (
	"math"
	"slices"
)

// Scaled by these, a sum is a power of two: sigmoid(x) needs e^−x, and tanh(x) needs e^2x.
const sigmoidScale, tanhScale = -math.Log2E, 2 * math.Log2E

const gates = 3 // update, reset and candidate, in ONNX's order

var gateScales = [gates]float64{sigmoidScale, sigmoidScale, tanhScale}

// GRU is one layer, as PyTorch defines it. With input x and previous state h, which starts at zero:
//
//	z  = sigmoid(x Wz + Wbz + h Rz + Rbz)
//	r  = sigmoid(x Wr + Wbr + h Rr + Rbr)
//	n  = tanh(x Wn + Wbn + r * (h Rn + Rbn))
//	h' = n + z * (h − n)
type GRU struct {
	Width, Hidden int

	code   gruCode
	panels []panel
	zeros  []float32
}

// panel is the weights of one vector of hidden units: for each of x and h, the biases and then each column's
// weights, as a vector a gate.
type panel struct {
	firstUnit    int
	input, state []float32
}

// NewGRU takes ONNX's W [3·hidden, width], R [3·hidden, hidden] and B [6·hidden].
// It returns nil if the processor has no vector that the hidden units fill.
func NewGRU(w, r, b []float32, hidden int) *GRU {
	widest := slices.IndexFunc(gruCodes, func(code gruCode) bool { return code.lanes <= hidden })
	if widest < 0 {
		return nil
	}
	return newGRU(gruCodes[widest], w, r, b, hidden)
}

func newGRU(code gruCode, w, r, b []float32, hidden int) *GRU {
	g := &GRU{Width: len(w) / (gates * hidden), Hidden: hidden, code: code, zeros: make([]float32, hidden)}
	for unit := 0; unit < hidden; unit += code.lanes {
		// The last panel may overlap the one before, whose units it computes again.
		first := min(unit, hidden-code.lanes)
		g.panels = append(g.panels, panel{first, g.pack(w, b[:gates*hidden], first), g.pack(r, b[gates*hidden:], first)})
	}
	return g
}

func (g *GRU) pack(weights, biases []float32, firstUnit int) []float32 {
	width, lanes := len(weights)/len(biases), g.code.lanes
	packed := make([]float32, (1+width)*gates*lanes)
	for gate, scale := range gateScales {
		for lane := range lanes {
			unit := gate*g.Hidden + firstUnit + lane
			for column, value := range slices.Concat(biases[unit:unit+1], weights[unit*width:][:width]) {
				packed[(column*gates+gate)*lanes+lane] = float32(scale * float64(value))
			}
		}
	}
	return packed
}

// Run fills states [rows, steps, Hidden] from x [rows, steps, Width], with at least one step.
// A NaN in x reaches the later states of its row.
func (g *GRU) Run(states, x []float32, rows, steps int) {
	sums := make([]float32, 2*blockRows*gates*g.code.lanes)
	inputs, outputs := steps*g.Width, steps*g.Hidden
	for b := range blocks(rows) {
		g.runBlock(states[b.first*outputs:][:b.rows*outputs], x[b.first*inputs:][:b.rows*inputs], sums, b, steps)
	}
}

func (g *GRU) runBlock(states, x, sums []float32, b block, steps int) {
	groups, inputStride, stride := b.groups, b.stride(steps*g.Width), b.stride(steps*g.Hidden)
	fromInput, fromState := &sums[0], &sums[len(sums)/2]
	// Before the first step all rows share one state of zeros, of which one column does as well as all.
	previous, previousStride, previousWidth := g.zeros, 0, 1
	for step := range steps {
		next := states[step*g.Hidden:]
		for _, p := range g.panels {
			g.code.multiply(fromInput, &p.input[0], &x[step*g.Width], inputStride, g.Width, groups)
			g.code.multiply(fromState, &p.state[0], &previous[0], previousStride, previousWidth, groups)
			g.code.advance(&next[p.firstUnit], &previous[p.firstUnit], fromInput, fromState, stride, previousStride, groups)
		}
		previous, previousStride, previousWidth = next, stride, g.Hidden
	}
}
