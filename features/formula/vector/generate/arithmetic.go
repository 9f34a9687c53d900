package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vec is four float64s. A mask is a vec whose values have all bits set, which is a NaN, or none.
type vec = reg.VecVirtual

const vecBytes = 32

// into emits an instruction whose result goes to a new register. Operands are in the assembler's order, last first.
func into(instruction func(...operand.Op), operands ...operand.Op) vec {
	result := build.YMM()
	instruction(append(operands, result)...)
	return result
}

func load(from operand.Op) vec      { return into(build.VMOVUPD, from) }
func broadcast(from operand.Op) vec { return into(build.VBROADCASTSD, from) }
func add(a, b vec) vec              { return into(build.VADDPD, b, a) }
func sub(a, b vec) vec              { return into(build.VSUBPD, b, a) }
func mul(a, b vec) vec              { return into(build.VMULPD, b, a) }
func div(a, b vec) vec              { return into(build.VDIVPD, b, a) }
func and(a, b vec) vec              { return into(build.VANDPD, b, a) }
func or(a, b vec) vec               { return into(build.VORPD, b, a) }
func sqrt(a vec) vec                { return into(build.VSQRTPD, a) }
func abs(a vec) vec                 { return and(a, bits(math.MaxInt64)) }
func negate(a vec) vec              { return into(build.VXORPD, bits(1<<63), a) }

// larger and smaller give b for a tie, and if either is NaN.
func larger(a, b vec) vec  { return into(build.VMAXPD, b, a) }
func smaller(a, b vec) vec { return into(build.VMINPD, b, a) }

func addTo(total, a vec) { build.VADDPD(a, total, total) }
func orTo(total, a vec)  { build.VORPD(a, total, total) }

// unlessFinite is 0 for a finite value, and otherwise NaN. Anything or-ed with a NaN is a NaN.
func unlessFinite(a vec) vec { return sub(a, a) }

// relation is a predicate of VCMPPD.
type relation uint8

const (
	equal     relation = 0x00
	unordered relation = 0x03
	unequal   relation = 0x04
	below     relation = 0x11
	atMost    relation = 0x12
	atLeast   relation = 0x1d
	above     relation = 0x1e
)

func is(a vec, r relation, b vec) vec { return into(build.VCMPPD, operand.U8(r), b, a) }

func choose(mask, then, otherwise vec) vec {
	result := build.YMM()
	build.VBLENDVPD(mask, then, otherwise, result)
	return result
}

var constants = map[uint64]operand.Mem{}

func bits(value uint64) vec {
	if _, known := constants[value]; !known {
		constants[value] = build.ConstData(fmt.Sprintf("bits%x", value), operand.U64(value))
	}
	return broadcast(constants[value])
}

func number(value float64) vec { return bits(math.Float64bits(value)) }

func zero() vec { return number(0) }

func base(slice string) reg.Register   { return build.Load(build.Param(slice).Base(), build.GP64()) }
func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

var labels int

// while repeats body as long as a register is below another. The body must move it on.
func while(at, end reg.Register, body func()) {
	labels++
	again, done := fmt.Sprint("again", labels), fmt.Sprint("done", labels)
	build.CMPQ(at, end)
	build.JGE(operand.LabelRef(done))
	build.Label(again)
	body()
	build.CMPQ(at, end)
	build.JL(operand.LabelRef(again))
	build.Label(done)
}

// plus returns a new register that holds another's value plus an offset.
func plus(r reg.Register, offset int) reg.Register {
	result := build.GP64()
	build.LEAQ(operand.Mem{Base: r, Disp: offset}, result)
	return result
}

func advance(bytes int, registers ...reg.Register) {
	for _, r := range registers {
		build.ADDQ(operand.I32(bytes), r)
	}
}

// eachResult stores what result gives in each vec of dst, and moves the pointers on in step.
func eachResult(result func() vec, pointers ...reg.Register) {
	dst, end := base("dst"), length("dst")
	build.LEAQ(operand.Mem{Base: dst, Index: end, Scale: 8}, end)
	while(dst, end, func() {
		build.VMOVUPD(result(), operand.Mem{Base: dst})
		advance(vecBytes, append(pointers, dst)...)
	})
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
