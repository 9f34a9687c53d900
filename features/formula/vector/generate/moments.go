package main

func momentKernels() {
	moving("count", func(w *window) vec { return or(w.n, unlessFinite(w.sum(x))) })
	moving("sum", func(w *window) vec { return w.sum(x) })
	moving("mean", mean)
	moving("variance", variance)
	moving("std", func(w *window) vec { return sqrt(variance(w)) })
	moving("skew", skew)
}

func (w *window) sum(of series) vec {
	totals := w.total(4, of)
	return add(add(totals[0], totals[1]), add(totals[2], totals[3]))
}

func mean(w *window) vec {
	first, varies := x(w.oldest()), zero()
	total := w.sum(func(d day) vec {
		value := x(d)
		orTo(varies, is(value, unequal, first))
		return value
	})
	return choose(varies, div(total, w.n), first)
}

func variance(w *window) vec {
	origin, sums, squares := x(w.today()), zeros(2), zeros(2)
	w.oldest().inGroups(2, func(d day) {
		gap := sub(x(d), origin)
		addTo(sums[d.later], gap)
		addTo(squares[d.later], mul(gap, gap))
	})
	total := add(sums[0], sums[1])
	return div(sub(add(squares[0], squares[1]), div(mul(total, total), w.n)), sub(w.n, number(1)))
}

func skew(w *window) vec {
	centre, squares, cubes := mean(w), zero(), zero()
	w.each(func(d day) {
		gap := sub(x(d), centre)
		square := mul(gap, gap)
		addTo(squares, square)
		addTo(cubes, mul(square, gap))
	})
	second, third := div(squares, w.n), div(cubes, w.n)
	correction := div(sqrt(mul(w.n, sub(w.n, number(1)))), sub(w.n, number(2)))
	return div(mul(correction, third), mul(second, sqrt(second)))
}
