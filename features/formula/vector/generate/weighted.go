package main

import "github.com/dailyalpha/dailyalpha/features/formula/rolling"

func weightedKernels() {
	moving("weightedMean", func(w *window) vec { return w.weightedMean(x) })
	moving("weightedStd", func(w *window) vec {
		centre := w.weightedMean(x)
		deviation := sqrt(div(w.covariance(x, x, centre, centre), w.sum(mark)))
		return or(deviation, is(w.n, below, number(2)))
	})
	moving("beta", func(w *window) vec { return regress(w).slope })
	moving("alpha", func(w *window) vec {
		f := regress(w)
		return sub(f.meanX, mul(f.slope, f.meanY))
	})
	moving("residStd", func(w *window) vec {
		f := regress(w)
		left := sub(w.covariance(x, x, f.meanX, f.meanX), div(mul(f.yx, f.yx), f.yy))
		return or(sqrt(div(larger(left, zero()), w.sum(mark))), or(unlessFinite(left), unlessFinite(f.slope)))
	})
}

func (w *window) weightedMean(of series) vec {
	origin, sums, weights, odd := of(w.today()), zeros(2), zeros(2), zero()
	w.oldest().inGroups(2, func(d day) {
		weight := mark(d)
		addTo(sums[d.later], mul(weight, sub(of(d), origin)))
		addTo(weights[d.later], weight)
	}).inGroups(1, func(d day) { addTo(odd, mark(d)) })
	return add(origin, div(add(sums[0], sums[1]), add(add(weights[0], weights[1]), odd)))
}

func (w *window) covariance(a, b series, centreA, centreB vec) vec {
	totals := w.total(2, func(d day) vec { return mul(mul(mark(d), sub(a(d), centreA)), sub(b(d), centreB)) })
	return add(totals[0], totals[1])
}

// fit is of x on y.
type fit struct{ meanX, meanY, yx, yy, slope vec }

func regress(w *window) (f fit) {
	f.meanX, f.meanY = w.weightedMean(x), w.weightedMean(y)
	f.yx, f.yy = w.covariance(y, x, f.meanY, f.meanX), w.covariance(y, y, f.meanY, f.meanY)
	none := or(is(w.n, atMost, number(2)), is(f.yy, atMost, mul(number(rolling.Collinear), f.yy)))
	f.slope = or(div(f.yx, f.yy), none)
	return f
}
