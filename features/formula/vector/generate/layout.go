package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/dailyalpha/dailyalpha/features/formula/vector"
)

const (
	sliceBytes = 24
	rowsBytes  = 4 * vector.Lanes
	// daysAhead is how early gather asks for a day's values. Each day's lie elsewhere, so the processor cannot guess.
	daysAhead = 12
)

func layoutKernels() {
	unary("finite", func(a vec) vec { return choose(is(unlessFinite(a), unordered, a), number(math.NaN()), add(a, zero())) })
	gather()
	narrow()
}

// cell returns the place of a lane's value, so many days after the one at hand.
func cell(column, rows reg.Register, later, lane int) operand.Mem {
	row := build.GP64()
	build.MOVLQSX(operand.Mem{Base: rows, Disp: later*rowsBytes + 4*lane}, row)
	return operand.Mem{Base: column, Index: row, Scale: 8}
}

func gather() {
	build.TEXT("gather", build.NOSPLIT, "func(dst []float64, columns [][]float64, rows []int32)")
	dst, end, columns, rows := base("dst"), length("dst"), base("columns"), base("rows")
	build.LEAQ(operand.Mem{Base: dst, Index: end, Scale: 8}, end)
	columnOf := func(later int) reg.Register {
		column := build.GP64()
		build.MOVQ(operand.Mem{Base: columns, Disp: later * sliceBytes}, column)
		return column
	}
	copyDay := func() {
		column := columnOf(0)
		for lane := 0; lane < vector.Lanes; lane += 2 {
			pair := build.XMM()
			build.VMOVSD(cell(column, rows, 0, lane), pair)
			build.VMOVHPD(cell(column, rows, 0, lane+1), pair, pair)
			build.VMOVUPD(pair, operand.Mem{Base: dst, Disp: 8 * lane})
		}
		advance(dayBytes, dst)
		advance(sliceBytes, columns)
		advance(rowsBytes, rows)
	}
	while(dst, plus(end, -daysAhead*dayBytes), func() {
		column := columnOf(daysAhead)
		for _, lane := range []int{0, vector.Lanes / 2, vector.Lanes - 1} {
			build.PREFETCHT0(cell(column, rows, daysAhead, lane))
		}
		copyDay()
	})
	while(dst, end, copyDay)
	finish()
}

func narrow() {
	build.TEXT("narrow", build.NOSPLIT, "func(dst []float32, width int, a, b, c, d []float64)")
	dst, rowBytes, stocks, stock := base("dst"), build.Load(build.Param("width"), build.GP64()), length("a"), build.GP64()
	build.SHLQ(operand.U8(2), rowBytes)
	build.XORQ(stock, stock)
	columns := []reg.Register{base("a"), base("b"), base("c"), base("d")}
	highest, lowest := number(math.MaxFloat32), number(-math.MaxFloat32)
	pick := func(instruction func(...operand.Op), first, second reg.Register) reg.Register {
		result := build.XMM()
		instruction(second, first, result)
		return result
	}
	while(stock, stocks, func() {
		var v []reg.Register
		for _, column := range columns {
			value, narrowed := load(operand.Mem{Base: column, Index: stock, Scale: 8}), build.XMM()
			build.VCVTPD2PSY(and(larger(smaller(value, highest), lowest), is(value, equal, value)), narrowed)
			v = append(v, narrowed)
		}
		for _, half := range []func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
			ab, cd := pick(half, v[0], v[1]), pick(half, v[2], v[3])
			for _, quarter := range []func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
				build.VMOVUPS(pick(quarter, ab, cd), operand.Mem{Base: dst})
				build.ADDQ(rowBytes, dst)
			}
		}
		advance(4, stock)
	})
	finish()
}
