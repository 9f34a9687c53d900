// Command generate writes the kernels' assembly. Run it with go generate.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vectors is a width of register. The GRU's code is the same for each.
type vectors struct {
	name     string
	bytes    int
	register func() reg.VecVirtual
}

var (
	avx2   = vectors{"AVX2", 32, build.YMM}
	avx512 = vectors{"AVX512", 64, build.ZMM}
)

func main() {
	build.ConstraintExpr("amd64")
	for _, v := range []vectors{avx2, avx512} {
		v.multiply("multiply"+v.name, gates)
		v.advance()
	}
	avx2.multiply("multiplyKeys", keyVectors)
	addKeys()
	weigh()
	addTrees()
	build.Generate()
}

func (v vectors) registers(count int) []reg.VecVirtual {
	all := make([]reg.VecVirtual, count)
	for i := range all {
		all[i] = v.register()
	}
	return all
}

// at addresses the vector of this index from a pointer.
func (v vectors) at(pointer reg.Register, index int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: index * v.bytes}
}

func parameter(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// floatsInBytes loads a parameter that counts float32s.
func floatsInBytes(name string) reg.Register {
	count := parameter(name)
	build.SHLQ(operand.U8(2), count)
	return count
}

func copyOf(source reg.Register) reg.Register {
	copied := build.GP64()
	build.MOVQ(source, copied)
	return copied
}

// repeat runs body count times, which must be at least once. It leaves count as it is.
func repeat(label string, count reg.Register, body func()) {
	left := copyOf(count)
	build.Label(label)
	body()
	build.DECQ(left)
	build.JNZ(operand.LabelRef(label))
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
