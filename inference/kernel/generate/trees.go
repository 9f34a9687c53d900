package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These follow the kernel package's split and blockRows.
const (
	splitColumn, splitThreshold, splitLeft, splitRight, splitBytes = 0, 4, 8, 12, 16
	blockVectors                                                   = 4
)

const notLessOrEqual = operand.U8(0x16) // a predicate of VCMPPS

func addTrees() {
	build.TEXT("addTrees", build.NOSPLIT, "func(sums, columns *float32, splits *int32, sizes *int, leaves *float32, trees int)")
	build.Pragma("noescape")
	build.Doc("addTrees adds up the trees for one block of rows, as Forest describes.")
	sums, columns, split := parameter("sums"), parameter("columns"), parameter("splits")
	size, leaves := parameter("sizes"), parameter("leaves")
	totals, reached := avx2.registers(blockVectors), avx2.registers(blockVectors)
	for _, total := range totals {
		build.VXORPS(total, total, total)
	}

	repeat("tree", parameter("trees"), func() {
		for _, leaf := range reached {
			build.VBROADCASTSS(operand.Mem{Base: split, Disp: splitLeft}, leaf)
		}
		splits := build.GP64()
		build.MOVQ(operand.Mem{Base: size}, splits)
		repeat("split", splits, func() {
			applySplit(reached, columns, split)
			build.ADDQ(operand.U8(splitBytes), split)
		})
		for i, leaf := range reached {
			all, value := build.YMM(), build.YMM()
			build.VPCMPEQD(leaf, leaf, all)
			build.VXORPS(leaf, leaf, value)
			build.VGATHERDPS(all, operand.Mem{Base: leaves, Index: leaf, Scale: 4}, value)
			build.VADDPS(value, totals[i], totals[i])
		}
		build.ADDQ(operand.U8(8), size)
	})
	for i, total := range totals {
		build.VMOVUPS(total, avx2.at(sums, i))
	}
	finish()
}

// applySplit moves the rows that stand at its leftmost leaf, and are above its threshold, to its right side's.
func applySplit(reached []reg.VecVirtual, columns, split reg.Register) {
	field := func(offset int) reg.VecVirtual {
		filled := build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: split, Disp: offset}, filled)
		return filled
	}
	threshold, left, right := field(splitThreshold), field(splitLeft), field(splitRight)
	offset := build.GP64()
	build.MOVLQZX(operand.Mem{Base: split, Disp: splitColumn}, offset)
	for i, leaf := range reached {
		above, here := build.YMM(), build.YMM()
		build.VMOVUPS(operand.Mem{Base: columns, Index: offset, Scale: 4, Disp: i * avx2.bytes}, above)
		build.VCMPPS(notLessOrEqual, threshold, above, above)
		build.VPCMPEQD(left, leaf, here)
		build.VPAND(here, above, above)
		build.VBLENDVPS(above, right, leaf, leaf)
	}
}
