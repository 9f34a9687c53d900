package main

import (
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"gonum.org/v1/gonum/mat"
)

const (
	// Past this exponent sigmoid and tanh are at their limits in float32.
	exponentLimit = 60
	// Adding this rounds a small number to a whole one, and leaves that in the low bits with float32's exponent bias.
	rounder = 3<<22 + 127
	terms   = 6 // enough for a relative error of 1e-8
)

// powersPlus turns each x into 2^x + addend. For x = k + f, that is 2^k (2^f − 1) + (2^k + addend), which keeps
// every digit of 2^x − 1 near zero. A NaN stays one. The steps of the several x alternate, so that they overlap.
func (v vectors) powersPlus(x []reg.VecVirtual, addend float32) {
	scales, series := v.registers(len(x)), v.registers(len(x))
	with := func(value float64, step func(i int, constant reg.VecVirtual)) {
		constant := v.constant(float32(value))
		for i := range x {
			step(i, constant)
		}
	}
	with(exponentLimit, func(i int, highest reg.VecVirtual) { build.VMINPS(x[i], highest, x[i]) })
	with(-exponentLimit, func(i int, lowest reg.VecVirtual) { build.VMAXPS(x[i], lowest, x[i]) })
	with(rounder, func(i int, rounder reg.VecVirtual) {
		build.VADDPS(rounder, x[i], scales[i])
		build.VSUBPS(rounder, scales[i], series[i])
		build.VSUBPS(series[i], x[i], x[i])
		build.VPSLLD(operand.U8(23), scales[i], scales[i])
	})

	coefficients := fitPower()
	with(coefficients[terms-1], func(i int, highest reg.VecVirtual) { build.VMOVAPS(highest, series[i]) })
	for _, coefficient := range slices.Backward(coefficients[:terms-1]) {
		with(coefficient, func(i int, next reg.VecVirtual) { build.VFMADD213PS(next, x[i], series[i]) })
	}
	with(float64(addend), func(i int, addend reg.VecVirtual) {
		build.VMULPS(x[i], series[i], series[i])
		build.VADDPS(addend, scales[i], x[i])
		build.VFMADD231PS(scales[i], series[i], x[i])
	})
}

// finishTanh turns 2^x − 1 into (2^x − 1) / (2^x + 1).
func (v vectors) finishTanh(power, two reg.VecVirtual) {
	divisor := v.register()
	build.VADDPS(two, power, divisor)
	build.VDIVPS(divisor, power, power)
}

// fitPower returns the polynomial that equals (2^f − 1) / f at the Chebyshev points of [−½, ½], lowest term first.
func fitPower() []float64 {
	powers, values := mat.NewDense(terms, terms, nil), mat.NewVecDense(terms, nil)
	for point := range terms {
		f := math.Cos(math.Pi*(float64(point)+0.5)/terms) / 2
		values.SetVec(point, math.Expm1(f*math.Ln2)/f)
		for term := range terms {
			powers.Set(point, term, math.Pow(f, float64(term)))
		}
	}
	var coefficients mat.VecDense
	if err := coefficients.SolveVec(powers, values); err != nil {
		log.Fatal(err)
	}
	return coefficients.RawVector().Data
}

var constants = map[float32]operand.Mem{}

// constant returns a register with the value in every lane.
func (v vectors) constant(value float32) reg.VecVirtual {
	if _, known := constants[value]; !known {
		constants[value] = build.ConstData(fmt.Sprint("constant", len(constants)), operand.U32(math.Float32bits(value)))
	}
	filled := v.register()
	build.VBROADCASTSS(constants[value], filled)
	return filled
}
