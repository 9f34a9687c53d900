package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const keyVectors = 2 // in a panel of attention's weights

// addKeys takes the sums scaled as advance does.
func addKeys() {
	build.TEXT("addKeys", build.NOSPLIT, "func(totals, sums, query *float32, groups int)")
	build.Pragma("noescape")
	build.Doc("addKeys is attentionCode.addKeys.")
	totals, sums, query := parameter("totals"), parameter("sums"), parameter("query")
	repeat("group", parameter("groups"), func() {
		for part := range keyVectors {
			keys := avx2.registers(groupRows)
			for row, key := range keys {
				build.VMOVUPS(avx2.at(sums, row*keyVectors+part), key)
			}
			avx2.powersPlus(keys, -1)
			two, weights := avx2.constant(2), avx2.load(query, part)
			for row, key := range keys {
				avx2.finishTanh(key, two)
				build.VFMADD213PS(avx2.at(totals, row), weights, key)
				build.VMOVUPS(key, avx2.at(totals, row))
			}
		}
		build.ADDQ(operand.U32(groupRows*keyVectors*avx2.bytes), sums)
		build.ADDQ(operand.U32(groupRows*avx2.bytes), totals)
	})
	finish()
}

func weigh() {
	build.TEXT("weigh", build.NOSPLIT, "func(sum, rows, weights *float32, stride, count int)")
	build.Pragma("noescape")
	build.Doc("weigh is attentionCode.weigh.")
	row, weight, stride := parameter("rows"), parameter("weights"), floatsInBytes("stride")
	total, share := build.YMM(), build.YMM()
	build.VXORPS(total, total, total)
	repeat("row", parameter("count"), func() {
		build.VBROADCASTSS(operand.Mem{Base: weight}, share)
		build.VFMADD231PS(avx2.at(row, 0), share, total)
		build.ADDQ(operand.U8(4), weight)
		build.ADDQ(stride, row)
	})
	build.VMOVUPS(total, avx2.at(parameter("sum"), 0))
	finish()
}
