package rolling

import "math"

// FlatDeviation is the deviation up to which Qlib takes a series for flat, and gives no correlation or R².
const FlatDeviation = 2e-5

// Count returns the number of values.
func Count(w *Window) float64 { return float64(len(w.Series[0])) }

// Sum returns the sum of the values.
func Sum(w *Window) float64 { return sum(w.Series[0]) }

// Mean returns the mean of the values, which for a flat window is exactly their value.
func Mean(w *Window) float64 { return mean(w.Series[0]) }

// sum keeps four totals, so that an addition need not wait for the one before.
func sum(x []float64) float64 {
	var a, b, c, d float64
	for ; len(x) >= 4; x = x[4:] {
		a, b, c, d = a+x[0], b+x[1], c+x[2], d+x[3]
	}
	for _, value := range x {
		a += value
	}
	return (a + b) + (c + d)
}

func mean(x []float64) float64 {
	for _, value := range x {
		if value != x[0] {
			return sum(x) / float64(len(x))
		}
	}
	return x[0]
}

// Var returns the sample variance (n − 1): exactly 0 for a flat window, and NaN for one value.
func Var(w *Window) float64 { return variance(w.Series[0]) }

func variance(x []float64) float64 {
	// Measured from one of the values, the squares cancel little, so one pass is accurate.
	n, origin := float64(len(x)), x[len(x)-1]
	var sumA, sumB, squaresA, squaresB float64
	for ; len(x) >= 2; x = x[2:] { // an odd one left over is the origin
		a, b := x[0]-origin, x[1]-origin
		sumA, sumB, squaresA, squaresB = sumA+a, sumB+b, squaresA+float64(a*a), squaresB+float64(b*b)
	}
	total := sumA + sumB
	return (squaresA + squaresB - total*total/n) / (n - 1)
}

// Std returns the square root of Var.
func Std(w *Window) float64 { return math.Sqrt(Var(w)) }

// Mad returns the mean distance of the values from their mean.
func Mad(w *Window) float64 {
	x := w.Series[0]
	centre, total := mean(x), 0.0
	for _, value := range x {
		total += math.Abs(value - centre)
	}
	return total / float64(len(x))
}

func centralMoments(x []float64) (n, second, third, fourth float64) {
	n, centre := float64(len(x)), mean(x)
	for _, value := range x {
		gap := value - centre
		square := float64(gap * gap)
		second, third, fourth = second+square, third+float64(square*gap), fourth+float64(square*square)
	}
	return n, second / n, third / n, fourth / n
}

// Skew returns the skewness, corrected for bias. It is NaN below 3 values, and for a flat window.
func Skew(w *Window) float64 {
	n, second, third, _ := centralMoments(w.Series[0])
	if n < 3 {
		return math.NaN()
	}
	return math.Sqrt(n*(n-1)) / (n - 2) * third / (second * math.Sqrt(second))
}

// Kurt returns the excess kurtosis, corrected for bias. It is NaN below 4 values, and for a flat window.
func Kurt(w *Window) float64 {
	n, second, _, fourth := centralMoments(w.Series[0])
	if n < 4 {
		return math.NaN()
	}
	return ((n+1)*fourth/(second*second) - 3*(n-1)) * (n - 1) / ((n - 2) * (n - 3))
}
