package main

import (
	"fmt"
	"log"
	"math"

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

// power holds the constants for 2^x in registers.
type power struct {
	vectors
	lowest, highest, rounder reg.VecVirtual
	coefficients             []reg.VecVirtual
}

func (v vectors) newPower() power {
	p := power{v, v.constant(-exponentLimit), v.constant(exponentLimit), v.constant(rounder), nil}
	for _, coefficient := range fitPower() {
		p.coefficients = append(p.coefficients, v.constant(float32(coefficient)))
	}
	return p
}

// plus overwrites x and returns 2^x + addend. For x = k + f, that is 2^k (2^f − 1) + (2^k + addend), which keeps
// every digit of 2^x − 1 near zero. A NaN stays one.
func (p power) plus(x, addend reg.VecVirtual) reg.VecVirtual {
	build.VMINPS(x, p.highest, x)
	build.VMAXPS(x, p.lowest, x)
	scale, series := p.register(), p.register()
	build.VADDPS(p.rounder, x, scale)
	build.VSUBPS(p.rounder, scale, series)
	build.VSUBPS(series, x, x)
	build.VPSLLD(operand.U8(23), scale, scale)

	build.VMOVAPS(p.coefficients[terms-1], series)
	for term := terms - 2; term >= 0; term-- {
		build.VFMADD213PS(p.coefficients[term], x, series)
	}
	build.VMULPS(x, series, series)
	build.VADDPS(addend, scale, x)
	build.VFMADD231PS(scale, series, x)
	return x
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
