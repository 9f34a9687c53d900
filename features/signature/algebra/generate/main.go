// Command generate writes the AVX2 kernels of package algebra. They multiply and add apart, as the portable ones do.
package main

import (
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The sizes of a term and its fields' offsets, and the size of Lanes as a power of two.
const (
	termBytes       = 6
	at, left, right = 0, 2, 4
	lanesShift      = 6
)

// lanes is a Lanes in registers.
type lanes [2]reg.VecVirtual

// kernel is the registers of a function that goes through terms.
type kernel struct{ term, end, dst, base, x, y reg.Register }

func main() {
	k := begin("productsAVX2", "func(terms [][3]uint16, dst, x, y [][8]float64)")
	k.store(k.product(), k.offset(at))
	k.next()
	end()

	k = begin("runAVX2", "func(terms [][3]uint16, dst, base, x, y [][8]float64)")
	place, total := k.offset(at), k.product()
	for half, value := range total {
		build.VADDPD(address(k.base, place, half), value, value)
	}
	k.store(total, place)
	k.next()
	end()

	accumulate()
	build.Generate()
}

func accumulate() {
	k := begin("accumulateAVX2", "func(terms [][3]uint16, dst, base, x, y [][8]float64)")
	place, row, total := k.offset(at), build.GP16(), lanes{build.YMM(), build.YMM()}
	build.MOVW(operand.Mem{Base: k.term, Disp: at}, row)
	for _, value := range total {
		build.VXORPD(value, value, value)
	}
	build.TESTQ(k.base, k.base)
	build.JZ(operand.LabelRef("row"))
	for half, value := range total {
		build.VMOVUPD(address(k.base, place, half), value)
	}
	build.Label("row")
	for half, value := range k.product() {
		build.VADDPD(value, total[half], total[half])
	}
	build.ADDQ(operand.U8(termBytes), k.term)
	build.CMPQ(k.term, k.end)
	build.JEQ(operand.LabelRef("store"))
	build.CMPW(operand.Mem{Base: k.term, Disp: at}, row)
	build.JEQ(operand.LabelRef("row"))
	build.Label("store")
	k.store(total, place)
	k.repeat()
	end()
}

func pointer(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

// begin starts a function and its loop, which goes on at the label "term" until there is none left.
func begin(name, signature string) kernel {
	build.TEXT(name, build.NOSPLIT, signature)
	k := kernel{term: pointer("terms"), dst: pointer("dst"), x: pointer("x"), y: pointer("y")}
	if strings.Contains(signature, "base") {
		k.base = pointer("base")
	}
	k.end = build.Load(build.Param("terms").Len(), build.GP64())
	build.IMUL3Q(operand.U8(termBytes), k.end, k.end)
	build.ADDQ(k.term, k.end)
	build.CMPQ(k.term, k.end)
	build.JEQ(operand.LabelRef("done"))
	build.Label("term")
	return k
}

func (k kernel) next() {
	build.ADDQ(operand.U8(termBytes), k.term)
	k.repeat()
}

func (k kernel) repeat() {
	build.CMPQ(k.term, k.end)
	build.JNE(operand.LabelRef("term"))
}

func end() {
	build.Label("done")
	build.VZEROUPPER()
	build.RET()
}

// offset returns, in bytes, the place that a field of the term names.
func (k kernel) offset(field int) reg.Register {
	bytes := build.GP64()
	build.MOVWQZX(operand.Mem{Base: k.term, Disp: field}, bytes)
	build.SHLQ(operand.U8(lanesShift), bytes)
	return bytes
}

func address(slice, offset reg.Register, half int) operand.Mem {
	return operand.Mem{Base: slice, Index: offset, Scale: 1, Disp: 32 * half}
}

func (k kernel) product() (result lanes) {
	l, r := k.offset(left), k.offset(right)
	for half := range result {
		result[half] = build.YMM()
		build.VMOVUPD(address(k.x, l, half), result[half])
		build.VMULPD(address(k.y, r, half), result[half], result[half])
	}
	return result
}

func (k kernel) store(values lanes, place reg.Register) {
	for half, value := range values {
		build.VMOVUPD(value, address(k.dst, place, half))
	}
}
