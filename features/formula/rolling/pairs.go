package rolling

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/vector"
)

// scatter describes pairs by their sums of squares and products about their means.
type scatter struct {
	n, xx, xy, yy float64
	lastX, lastY  float64 // the last pair less the means
}

func scatterOf(x, y []float64) scatter {
	y = y[:len(x)]
	n, originX, originY := float64(len(x)), x[len(x)-1], y[len(x)-1]
	var sumX, sumY, xx, xy, yy float64
	for i, value := range x {
		a, b := value-originX, y[i]-originY
		sumX, sumY, xx, xy, yy = sumX+a, sumY+b, xx+float64(a*a), xy+float64(a*b), yy+float64(b*b)
	}
	meanX, meanY := sumX/n, sumY/n
	return scatter{n, xx - float64(sumX*meanX), xy - float64(sumX*meanY), yy - float64(sumY*meanY), -meanX, -meanY}
}

func (s scatter) correlation() float64 {
	if min(s.xx, s.yy) <= FlatDeviation*FlatDeviation*(s.n-1) {
		return math.NaN()
	}
	return s.xy / math.Sqrt(s.xx*s.yy)
}

// Cov returns the sample covariance (n − 1) of two series, or NaN for one pair.
func Cov(w *Window) float64 {
	s := scatterOf(w.Series[0], w.Series[1])
	return s.xy / (s.n - 1)
}

// Corr returns the correlation of two series, or NaN if the deviation of either is at most 2e-5.
// As in Qlib, that deviation takes in the days on which only the other series is missing.
func Corr(w *Window) float64 {
	s := scatterOf(w.Series[0], w.Series[1])
	if len(w.Series[0]) == w.Days {
		return s.correlation()
	}
	for _, x := range w.given[:2] {
		if w.isFlat(x) {
			return math.NaN()
		}
	}
	return s.xy / math.Sqrt(s.xx*s.yy)
}

// isFlat judges the window of a series as given, passing over its missing values. There must be at least one other.
func (w *Window) isFlat(x []float64) bool {
	w.present = w.present[:0]
	for d := w.today + 1 - w.Days; d <= w.today; d++ {
		if value := x[d*vector.Lanes]; isFinite(value) {
			w.present = append(w.present, value)
		}
	}
	return math.Sqrt(variance(w.present)) <= FlatDeviation
}

// Slope returns the change a day of the least-squares line through the values, or NaN for one. It takes Time marks.
func Slope(w *Window) float64 {
	s := scatterOf(w.Marks, w.Series[0])
	return s.xy / s.xx
}

// Rsquare returns that line's R², or NaN if the values' deviation is at most 2e-5. It takes Time marks.
func Rsquare(w *Window) float64 {
	r := scatterOf(w.Marks, w.Series[0]).correlation()
	return r * r
}

// Resi returns how far today's value is above that line, or NaN if it is missing or alone. It takes Time marks.
func Resi(w *Window) float64 {
	if !w.hasToday() {
		return math.NaN()
	}
	s := scatterOf(w.Marks, w.Series[0])
	return s.lastY - float64(s.xy/s.xx*s.lastX)
}

func (w *Window) hasToday() bool { return w.Marks[len(w.Marks)-1] == 0 }
