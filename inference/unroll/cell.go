package unroll

import "slices"

// cell adds the nodes of one GRU's steps. With input x and previous state h:
//
//	z  = sigmoid(x Wz + h Rz + Wbz + Rbz)
//	r  = sigmoid(x Wr + h Rr + Wbr + Rbr)
//	n  = tanh(x Wh + Wbh + r * (h Rh + Rbh))   with linear_before_reset, as PyTorch has it
//	n  = tanh(x Wh + Wbh + (r * h) Rh + Rbh)   without
//	h' = (1 - z) * n + z * h = n + z * (h - n)
//
// Each gate has its own product: one wide product would have to be split again, which copies it.
type cell struct {
	*rewriter
	linearBeforeReset bool
	// The names of constants, by gate. Joined is input over state, for x and h side by side.
	input, joined, bothBiases [gateCount]string
	// The candidate's, which takes x and h apart.
	state, inputBias, stateBias string
}

func (r *rewriter) newCell(w weights, linearBeforeReset bool) cell {
	c := cell{
		rewriter:          r,
		linearBeforeReset: linearBeforeReset,
		state:             r.floats(w.state[candidateGate], w.hidden, w.hidden),
		inputBias:         r.floats(w.inputBias[candidateGate], w.hidden),
		stateBias:         r.floats(w.stateBias[candidateGate], w.hidden),
	}
	for gate := range gateCount {
		c.input[gate] = r.floats(w.input[gate], w.width, w.hidden)
		c.joined[gate] = r.floats(slices.Concat(w.input[gate], w.state[gate]), w.width+w.hidden, w.hidden)
		c.bothBiases[gate] = r.floats(w.bothBiases(gate), w.hidden)
	}
	return c
}

// step returns the state after x.
func (c cell) step(x, h string) string {
	xh := c.concat(1, x, h)
	z := c.op("Sigmoid", c.op("Gemm", xh, c.joined[updateGate], c.bothBiases[updateGate]))
	r := c.op("Sigmoid", c.op("Gemm", xh, c.joined[resetGate], c.bothBiases[resetGate]))
	var n string
	if c.linearBeforeReset {
		n = c.candidate(x, c.op("Mul", r, c.op("Gemm", h, c.state, c.stateBias)))
	} else {
		n = c.candidate(x, c.op("Gemm", c.op("Mul", r, h), c.state, c.stateBias))
	}
	return c.op("Add", n, c.op("Mul", z, c.op("Sub", h, n)))
}

// firstStep is step from a state of zeros, without the products that would be zero.
func (c cell) firstStep(x string) string {
	z := c.op("Sigmoid", c.op("Gemm", x, c.input[updateGate], c.bothBiases[updateGate]))
	fromState := c.stateBias
	if c.linearBeforeReset {
		r := c.op("Sigmoid", c.op("Gemm", x, c.input[resetGate], c.bothBiases[resetGate]))
		fromState = c.op("Mul", r, c.stateBias)
	}
	n := c.candidate(x, fromState)
	return c.op("Sub", n, c.op("Mul", z, n))
}

func (c cell) candidate(x, fromState string) string {
	return c.op("Tanh", c.op("Add", c.op("Gemm", x, c.input[candidateGate], c.inputBias), fromState))
}
