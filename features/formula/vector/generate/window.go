package main

import (
	mathbits "math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/dailyalpha/dailyalpha/features/formula/vector"
)

const dayBytes = 8 * vector.Lanes

// window is the registers of a vector.Moving kernel, at one of its results.
type window struct {
	x, y, marks reg.Register
	days, bytes reg.Register // its length, and how far that is in a series
	n           vec          // its length again
}

// day is a place in a window: the offsets into a series and into the marks, and so many days more.
type day struct {
	*window
	at, marksAt reg.Register
	later       int
}

// series reads a day's value.
type series func(day) vec

func x(d day) vec {
	return load(operand.Mem{Base: d.x, Index: d.at, Scale: 1, Disp: d.later * dayBytes})
}
func y(d day) vec {
	return load(operand.Mem{Base: d.y, Index: d.at, Scale: 1, Disp: d.later * dayBytes})
}

func mark(d day) vec {
	return broadcast(operand.Mem{Base: d.marks, Index: d.marksAt, Scale: 8, Disp: d.later * 8})
}

func moving(name string, statistic func(*window) vec) {
	build.TEXT(name, build.NOSPLIT, "func(dst, x, y, marks []float64, days int) (undecided bool)")
	w := &window{x: base("x"), y: base("y"), marks: base("marks"), days: build.Load(build.Param("days"), build.GP64())}
	w.bytes = plus(w.days, 0)
	build.SHLQ(operand.U8(mathbits.TrailingZeros(dayBytes)), w.bytes)
	n := zero().AsX()
	build.VCVTSI2SDQ(w.days, n, n)
	w.n = broadcast(n)
	undecided := zero()
	eachResult(func() vec {
		result := statistic(w)
		orTo(undecided, unlessFinite(result))
		return result
	}, w.x, w.y)
	found := build.GP8()
	build.VPTEST(undecided, undecided)
	build.SETNE(found)
	build.Store(found, build.ReturnIndex(0))
	finish()
}

func (w *window) oldest() day {
	at, marksAt := build.GP64(), build.GP64()
	build.XORQ(at, at)
	build.XORQ(marksAt, marksAt)
	return day{w, at, marksAt, 0}
}

func (w *window) today() day { return day{w, w.bytes, w.days, -1} }

// each visits the days, oldest first.
func (w *window) each(visit func(day)) { w.oldest().inGroups(1, visit) }

// inGroups visits the days from d on as long as they fill groups of a size, and returns the first that is left over.
// A day's later is its place in its group.
func (d day) inGroups(size int, visit func(day)) day {
	while(d.at, plus(d.bytes, (1-size)*dayBytes), func() {
		for place := range size {
			visit(day{d.window, d.at, d.marksAt, place})
		}
		advance(size*dayBytes, d.at)
		advance(size, d.marksAt)
	})
	return d
}

func zeros(n int) (totals []vec) {
	for range n {
		totals = append(totals, zero())
	}
	return totals
}

// total adds up a term of each day. The days of a group go to a total each, and those left over to the first.
func (w *window) total(size int, term series) []vec {
	totals := zeros(size)
	visit := func(d day) { addTo(totals[d.later], term(d)) }
	w.oldest().inGroups(size, visit).inGroups(1, visit)
	return totals
}
