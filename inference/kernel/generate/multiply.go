package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Four rows of three gates are 12 sums. With three weights and one input they fill AVX2's 16 registers.
const groupRows, gates = 4, 3

func (v vectors) multiply() {
	build.TEXT("multiply"+v.name, build.NOSPLIT, "func(sums, panel, rows *float32, stride, width, groups int)")
	build.Pragma("noescape")
	build.Doc("multiply" + v.name + " is gruCode.multiply.")
	sums, panel, first := parameter("sums"), parameter("panel"), parameter("rows")
	stride, width := floatsInBytes("stride"), parameter("width")
	threeStrides := build.GP64()
	build.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, threeStrides)

	repeat("group", parameter("groups"), func() {
		totals := v.registers(groupRows * gates)
		for i, total := range totals {
			build.VMOVUPS(v.at(panel, i%gates), total)
		}
		weights, column := copyOf(panel), copyOf(first)
		repeat("column", width, func() {
			build.ADDQ(operand.U32(gates*v.bytes), weights)
			v.accumulate(totals, weights, []operand.Mem{
				{Base: column},
				{Base: column, Index: stride, Scale: 1},
				{Base: column, Index: stride, Scale: 2},
				{Base: column, Index: threeStrides, Scale: 1},
			})
			build.ADDQ(operand.U8(4), column)
		})
		for i, total := range totals {
			build.VMOVUPS(total, v.at(sums, i))
		}
		build.ADDQ(operand.U32(len(totals)*v.bytes), sums)
		build.LEAQ(operand.Mem{Base: first, Index: stride, Scale: groupRows}, first)
	})
	finish()
}

// accumulate adds each row's input, times each gate's weights, to the totals.
func (v vectors) accumulate(totals []reg.VecVirtual, weights reg.Register, inputs []operand.Mem) {
	byGate := v.registers(gates)
	for gate, weight := range byGate {
		build.VMOVUPS(v.at(weights, gate), weight)
	}
	for row, address := range inputs {
		input := v.register()
		build.VBROADCASTSS(address, input)
		for gate, weight := range byGate {
			build.VFMADD231PS(weight, input, totals[row*gates+gate])
		}
	}
}
