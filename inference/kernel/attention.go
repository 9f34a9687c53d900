package kernel

import (
	"math"
	"slices"
)

const (
	attentionLanes = 8
	panelKeys      = 2 * attentionLanes
)

// attentionCode is the assembly of Attention.
type attentionCode struct {
	// multiply is gruCode's, for two vectors a row.
	multiply func(sums, panel, rows *float32, stride, width, groups int)
	// addKeys adds, to each row's vector of totals, the tanh of its two of sums times the query's.
	addKeys func(totals, sums, query *float32, groups int)
	// weigh writes one vector: the sum of so many rows, stride apart, times their weights.
	weigh func(sum, rows, weights *float32, stride, count int)
}

// Attention is the sum of a sequence's states h, weighted by a softmax over its steps of tanh(h W + b) · query.
type Attention struct {
	Hidden int

	panels [][]float32 // the biases, then each hidden unit's weights, for panelKeys keys
	query  []float32
}

// NewAttention takes W [hidden, keys], b [keys] and the query [keys].
// It returns nil if the processor cannot run it, or the hidden units do not fill a vector.
func NewAttention(w, b, query []float32) *Attention {
	keys := len(query)
	a := &Attention{Hidden: len(w) / keys}
	if !Available() || a.Hidden < attentionLanes {
		return nil
	}
	rows := slices.Concat(b, w)
	for first := 0; first < keys; first += panelKeys {
		panel := make([]float32, (1+a.Hidden)*panelKeys) // keys past the last stay zero, and add nothing
		for row := range 1 + a.Hidden {
			for i, value := range rows[row*keys+first : row*keys+min(keys, first+panelKeys)] {
				panel[row*panelKeys+i] = float32(tanhScale * float64(value))
			}
		}
		a.panels = append(a.panels, panel)
	}
	a.query = make([]float32, len(a.panels)*panelKeys)
	copy(a.query, query)
	return a
}

// Run fills pooled [rows, Hidden] from states [rows, steps, Hidden], with at least one step.
func (a *Attention) Run(pooled, states []float32, rows, steps int) {
	weights := a.relevance(states[:rows*steps*a.Hidden])
	for row := range rows {
		shares, sum := weights[row*steps:][:steps], pooled[row*a.Hidden:][:a.Hidden]
		softmax(shares)
		for unit := 0; unit < a.Hidden; unit += attentionLanes {
			first := min(unit, a.Hidden-attentionLanes)
			attention.weigh(&sum[first], &states[row*steps*a.Hidden+first], &shares[0], a.Hidden, steps)
		}
	}
}

// relevance returns tanh(h W + b) · query for each state.
func (a *Attention) relevance(states []float32) []float32 {
	result := make([]float32, len(states)/a.Hidden)
	sums, totals := make([]float32, blockRows*panelKeys), make([]float32, blockRows*attentionLanes)
	for b := range blocks(len(result)) {
		clear(totals)
		for i, panel := range a.panels {
			attention.multiply(&sums[0], &panel[0], &states[b.first*a.Hidden], b.stride(a.Hidden), a.Hidden, b.groups)
			attention.addKeys(&totals[0], &sums[0], &a.query[i*panelKeys], b.groups)
		}
		for row := range b.rows {
			t := (*[attentionLanes]float32)(totals[row*attentionLanes:])
			result[b.first+row] = (t[0] + t[1]) + (t[2] + t[3]) + ((t[4] + t[5]) + (t[6] + t[7]))
		}
	}
	return result
}

func softmax(x []float32) {
	largest, sum := slices.Max(x), float32(0)
	for i := range x {
		x[i] = float32(math.Exp(float64(x[i] - largest)))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}
