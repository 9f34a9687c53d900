package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func orderKernels() {
	moving("highest", func(w *window) vec { return extreme(w, build.VMAXPD, func(day, vec, vec) {}) })
	moving("lowest", func(w *window) vec { return extreme(w, build.VMINPD, func(day, vec, vec) {}) })
	moving("idxMax", func(w *window) vec { return dayOfExtreme(w, build.VMAXPD, above) })
	moving("idxMin", func(w *window) vec { return dayOfExtreme(w, build.VMINPD, below) })
	moving("rank", rank)
	replace()
}

// extreme shows visit each value with the best before it. Of ties it keeps the oldest.
func extreme(w *window, better func(...operand.Op), visit func(d day, value, best vec)) vec {
	best, missing := x(w.oldest()), zero()
	w.each(func(d day) {
		value := x(d)
		visit(d, value, best)
		better(best, value, best)
		orTo(missing, unlessFinite(value))
	})
	return or(best, missing)
}

func dayOfExtreme(w *window, better func(...operand.Op), beats relation) vec {
	time := mark(w.oldest())
	best := extreme(w, better, func(d day, value, best vec) { build.VBLENDVPD(is(value, beats, best), mark(d), time, time) })
	return or(add(w.n, time), unlessFinite(best))
}

func rank(w *window) vec {
	today, twice, missing := x(w.today()), number(wholeNumbers+1), zero()
	w.each(func(d day) {
		value := x(d) // as an integer, a mask is −1
		build.VPSUBQ(into(build.VPADDQ, is(value, below, today), is(value, atMost, today)), twice, twice)
		orTo(missing, unlessFinite(value))
	})
	return or(div(sub(twice, number(wholeNumbers)), add(w.n, w.n)), missing)
}

// replace closes the gap and opens the new one in a single sweep, with no branch on the data.
func replace() {
	build.TEXT("replace", build.NOSPLIT, "func(sorted, leaving, entering []float64)")
	sorted, end, leavingAt, enteringAt := base("sorted"), length("sorted"), base("leaving"), base("entering")
	build.LEAQ(operand.Mem{Base: sorted, Index: end, Scale: 8, Disp: -dayBytes}, end)
	var leaving, entering, lower []vec
	for offset := 0; offset < dayBytes; offset += vecBytes {
		leaving = append(leaving, smaller(load(operand.Mem{Base: leavingAt, Disp: offset}), number(math.Inf(1))))
		entering = append(entering, smaller(load(operand.Mem{Base: enteringAt, Disp: offset}), number(math.Inf(1))))
		lower = append(lower, number(math.Inf(-1)))
	}
	while(sorted, end, func() {
		for i := range lower {
			here := operand.Mem{Base: sorted, Disp: i * vecBytes}
			atLeastLower, value := larger(entering[i], lower[i]), load(here)
			build.VBLENDVPD(is(value, atLeast, leaving[i]), here.Offset(dayBytes), value, lower[i])
			build.VMOVUPD(smaller(atLeastLower, lower[i]), here)
		}
		advance(dayBytes, sorted)
	})
	finish()
}
