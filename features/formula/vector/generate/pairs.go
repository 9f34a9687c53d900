package main

import "github.com/dailyalpha/dailyalpha/features/formula/rolling"

func pairKernels() {
	moving("cov", func(w *window) vec { return div(scatterOf(w, x, y).xy, sub(w.n, number(1))) })
	moving("corr", func(w *window) vec { return scatterOf(w, x, y).correlation(w) })
	moving("slope", func(w *window) vec { return scatterOf(w, mark, x).slope() })
	moving("rsquare", func(w *window) vec {
		r := scatterOf(w, mark, x).correlation(w)
		return mul(r, r)
	})
	moving("resi", func(w *window) vec {
		s := scatterOf(w, mark, x)
		return sub(negate(s.meanY), mul(s.slope(), negate(s.meanX)))
	})
}

type scatter struct{ xx, xy, yy, meanX, meanY vec }

func scatterOf(w *window, x, y series) scatter {
	originX, originY := x(w.today()), y(w.today())
	sumX, sumY, xx, xy, yy := zero(), zero(), zero(), zero(), zero()
	w.each(func(d day) {
		a, b := sub(x(d), originX), sub(y(d), originY)
		addTo(sumX, a)
		addTo(sumY, b)
		addTo(xx, mul(a, a))
		addTo(xy, mul(a, b))
		addTo(yy, mul(b, b))
	})
	meanX, meanY := div(sumX, w.n), div(sumY, w.n)
	return scatter{sub(xx, mul(sumX, meanX)), sub(xy, mul(sumX, meanY)), sub(yy, mul(sumY, meanY)), meanX, meanY}
}

func (s scatter) slope() vec { return div(s.xy, s.xx) }

func (s scatter) correlation(w *window) vec {
	flat := is(smaller(s.xx, s.yy), atMost, mul(number(rolling.FlatDeviation*rolling.FlatDeviation), sub(w.n, number(1))))
	return or(div(s.xy, sqrt(mul(s.xx, s.yy))), flat)
}
