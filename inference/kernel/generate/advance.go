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
	build.TEXT("advance"+v.name, build.NOSPLIT, "func(next, previous, fromInput, fromState *float32, nextStride, previousStride, groups int)")
	build.Pragma("noescape")
	build.Doc("advance" + v.name + " is gruCode.advance.")
	next, nextStride := parameter("next"), floatsInBytes("nextStride")
	previous, previousStride := parameter("previous"), floatsInBytes("previousStride")
	fromInput, fromState, groups := parameter("fromInput"), parameter("fromState"), parameter("groups")
	eachGroup := func(label string, body func(input, state reg.Register)) {
		input, state := copyOf(fromInput), copyOf(fromState)
		repeat(label, groups, func() {
			body(input, state)
			build.ADDQ(operand.U32(groupRows*gates*v.bytes), input)
			build.ADDQ(operand.U32(groupRows*gates*v.bytes), state)
		})
	}

	// Each gate is kept as its inverse, to be divided by.
	eachGroup("gates", func(input, state reg.Register) {
		for _, gate := range []int{update, reset} {
			v.activate(input, gate, 1, func(sum reg.VecVirtual, row int) {
				build.VMOVUPS(v.at(state, row*gates+gate), sum)
			})
		}
	})
	eachGroup("candidate", func(input, state reg.Register) {
		v.activate(input, candidate, -1, func(sum reg.VecVirtual, row int) {
			build.VMOVUPS(v.at(state, row*gates+candidate), sum)
			build.VDIVPS(v.at(input, row*gates+reset), sum, sum)
		})
	})
	two := v.constant(2)
	eachGroup("blend", func(input, _ reg.Register) {
		for row := range groupRows {
			tanh, state := v.load(input, row*gates+candidate), v.load(previous, 0)
			v.finishTanh(tanh, two)
			build.VSUBPS(tanh, state, state)
			build.VDIVPS(v.at(input, row*gates+update), state, state)
			build.VADDPS(tanh, state, state)
			build.VMOVUPS(state, v.at(next, 0))
			build.ADDQ(previousStride, previous)
			build.ADDQ(nextStride, next)
		}
	})
	finish()
}

// activate replaces one gate's sums from the input, for a group, by 2^x + addend. fromState gives the rest of x.
func (v vectors) activate(input reg.Register, gate int, addend float32, fromState func(sum reg.VecVirtual, row int)) {
	sums := v.registers(groupRows)
	for row, sum := range sums {
		fromState(sum, row)
		build.VADDPS(v.at(input, row*gates+gate), sum, sum)
	}
	v.powersPlus(sums, addend)
	for row, sum := range sums {
		build.VMOVUPS(sum, v.at(input, row*gates+gate))
	}
}

func (v vectors) load(pointer reg.Register, index int) reg.VecVirtual {
	loaded := v.register()
	build.VMOVUPS(v.at(pointer, index), loaded)
	return loaded
}
