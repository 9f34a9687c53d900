package main

import "github.com/dailyalpha/dailyalpha/features/formula/rolling"

func pairKernels() {
	moving("cov", func(w *window) vec { return div(scatterOf(w).xy, sub(w.n, number(1))) })
	moving("corr", func(w *window) vec { return scatterOf(w).correlation(w) })
	moving("slope", func(w *window) vec { return trendOf(w, false).slope() })
	moving("rsquare", func(w *window) vec {
		r := trendOf(w, true).correlation(w)
		return mul(r, r)
	})
	moving("resi", func(w *window) vec {
		s := trendOf(w, false)
		return sub(negate(s.meanY), mul(s.slope(), negate(s.meanX)))
	})
}

type scatter struct{ xx, xy, yy, meanX, meanY vec }

func scatterOf(w *window) scatter {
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
	return aboutMeans(w, sumX, sumY, xx, xy, yy)
}

// trendOf is the scatter of time and x. The sums of time are whole numbers, which a formula gives as exactly.
func trendOf(w *window, withSquares bool) scatter {
	origin, sumY, xy, yy := x(w.today()), zero(), zero(), zero()
	w.each(func(d day) {
		b := sub(x(d), origin)
		addTo(sumY, b)
		if addTo(xy, mul(mark(d), b)); withSquares {
			addTo(yy, mul(b, b))
		}
	})
	ages := mul(mul(w.n, sub(w.n, number(1))), number(0.5))
	return aboutMeans(w, sub(zero(), ages), sumY, div(mul(ages, sub(add(w.n, w.n), number(1))), number(3)), xy, yy)
}

func aboutMeans(w *window, sumX, sumY, xx, xy, yy vec) scatter {
	meanX, meanY := div(sumX, w.n), div(sumY, w.n)
	return scatter{sub(xx, mul(sumX, meanX)), sub(xy, mul(sumX, meanY)), sub(yy, mul(sumY, meanY)), meanX, meanY}
}

func (s scatter) slope() vec { return div(s.xy, s.xx) }

func (s scatter) correlation(w *window) vec {
	flat := is(smaller(s.xx, s.yy), atMost, mul(number(rolling.FlatDeviation*rolling.FlatDeviation), sub(w.n, number(1))))
	return or(div(s.xy, sqrt(mul(s.xx, s.yy))), flat)
}
