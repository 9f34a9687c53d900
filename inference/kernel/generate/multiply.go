package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Four rows of three gates are 12 sums. With three weights and one input they fill AVX2's 16 registers.
const groupRows, gates = 4, 3

// multiply is for a panel that is so many vectors wide.
func (v vectors) multiply(name string, wide int) {
	build.TEXT(name, build.NOSPLIT, "func(sums, panel, rows *float32, stride, width, groups int)")
	build.Pragma("noescape")
	build.Doc(name + " is as gruCode.multiply describes.")
	sums, panel, first := parameter("sums"), parameter("panel"), parameter("rows")
	stride, width := floatsInBytes("stride"), parameter("width")
	threeStrides := build.GP64()
	build.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, threeStrides)

	repeat("group", parameter("groups"), func() {
		totals := v.registers(groupRows * wide)
		for i, total := range totals {
			build.VMOVUPS(v.at(panel, i%wide), total)
		}
		weights, column := copyOf(panel), copyOf(first)
		repeat("column", width, func() {
			build.ADDQ(operand.U32(wide*v.bytes), weights)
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

// accumulate adds each row's input, times each vector of weights, to the totals.
func (v vectors) accumulate(totals []reg.VecVirtual, weights reg.Register, inputs []operand.Mem) {
	across := v.registers(len(totals) / len(inputs))
	for i, weight := range across {
		build.VMOVUPS(v.at(weights, i), weight)
	}
	for row, address := range inputs {
		input := v.register()
		build.VBROADCASTSS(address, input)
		for i, weight := range across {
			build.VFMADD231PS(weight, input, totals[row*len(across)+i])
		}
	}
}
