package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const update, reset, candidate = 0, 1, 2

// advance takes the sums scaled so that sigmoid is 1 / (2^x + 1), and tanh is (2^x − 1) / (2^x + 1).
// It makes several passes, as the processor overlaps short chains of work far better than one long one.
func (v vectors) advance() {
	build.TEXT("advance"+v.name, build.NOSPLIT, "func(next, previous, fromInput, fromState *float32, nextStride, previousStride, rows int)")
	build.Pragma("noescape")
	build.Doc("advance" + v.name + " is gruCode.advance.")
	next, nextStride := parameter("next"), floatsInBytes("nextStride")
	previous, previousStride := parameter("previous"), floatsInBytes("previousStride")
	fromInput, fromState, rows := parameter("fromInput"), parameter("fromState"), parameter("rows")
	power, one := v.newPower(), v.constant(1)
	eachRow := func(label string, body func(input, state reg.Register)) {
		input, state := copyOf(fromInput), copyOf(fromState)
		repeat(label, rows, func() {
			body(input, state)
			build.ADDQ(operand.U32(gates*v.bytes), input)
			build.ADDQ(operand.U32(gates*v.bytes), state)
		})
	}

	// Each gate is kept as its inverse, to be divided by.
	eachRow("gates", func(input, state reg.Register) {
		for _, gate := range []int{update, reset} {
			sum := v.load(input, gate)
			build.VADDPS(v.at(state, gate), sum, sum)
			build.VMOVUPS(power.plus(sum, one), v.at(input, gate))
		}
	})
	minusOne := v.constant(-1)
	eachRow("candidate", func(input, state reg.Register) {
		sum := v.load(state, candidate)
		build.VDIVPS(v.at(input, reset), sum, sum)
		build.VADDPS(v.at(input, candidate), sum, sum)
		build.VMOVUPS(power.plus(sum, minusOne), v.at(input, candidate))
	})
	two := v.constant(2)
	eachRow("blend", func(input, _ reg.Register) {
		tanh, divisor, state := v.load(input, candidate), v.register(), v.load(previous, 0)
		build.VADDPS(two, tanh, divisor)
		build.VDIVPS(divisor, tanh, tanh)
		build.VSUBPS(tanh, state, state)
		build.VDIVPS(v.at(input, update), state, state)
		build.VADDPS(tanh, state, state)
		build.VMOVUPS(state, v.at(next, 0))
		build.ADDQ(previousStride, previous)
		build.ADDQ(nextStride, next)
	})
	finish()
}

func (v vectors) load(pointer reg.Register, index int) reg.VecVirtual {
	loaded := v.register()
	build.VMOVUPS(v.at(pointer, index), loaded)
	return loaded
}
