package rolling

import "math"

// Collinear is the share of a regressor's variance below which what the earlier ones leave of it is rounding error.
const Collinear = 1e-10

// WMA is Qlib's: the weights rise in a line from the window's oldest day and sum to 1, and the weighted sum is
// then divided by the number of values. It takes Time marks.
func WMA(w *Window) float64 {
	days, total := float64(w.Days), 0.0
	for i, value := range w.Series[0] {
		total += (days + w.Marks[i]) * value
	}
	return total / (days * (days + 1) / 2) / Count(w)
}

// WeightedMean returns Σwx / Σw with the marks as weights, which for a flat window is exactly its value.
func WeightedMean(w *Window) float64 { return weightedMean(w.Series[0], w.Marks) }

func weightedMean(x, weights []float64) float64 {
	origin := x[len(x)-1]
	var a, b, weightA, weightB float64
	for ; len(x) >= 2 && len(weights) >= 2; x, weights = x[2:], weights[2:] {
		a, b = a+float64(weights[0]*(x[0]-origin)), b+float64(weights[1]*(x[1]-origin))
		weightA, weightB = weightA+weights[0], weightB+weights[1]
	}
	return origin + (a+b)/(weightA+weightB+sum(weights)) // an odd one left over is the origin
}

// WeightedStd returns √(Σw(x − mean)² / Σw), with no correction for bias, or NaN for one value.
func WeightedStd(w *Window) float64 {
	if len(w.Marks) < 2 {
		return math.NaN()
	}
	centre := WeightedMean(w)
	return math.Sqrt(w.covariance(0, 0, centre, centre) / sum(w.Marks))
}

// covariance returns the weighted sum of the products of two series about the given centres.
func (w *Window) covariance(i, j int, centreI, centreJ float64) float64 {
	weights, x, y := w.Marks, w.Series[i], w.Series[j]
	var a, b float64
	for ; len(weights) >= 2 && len(x) >= 2 && len(y) >= 2; weights, x, y = weights[2:], x[2:], y[2:] {
		a += float64(weights[0] * (x[0] - centreI) * (y[0] - centreJ))
		b += float64(weights[1] * (x[1] - centreI) * (y[1] - centreJ))
	}
	if len(weights) == 1 {
		a += float64(weights[0] * (x[0] - centreI) * (y[0] - centreJ))
	}
	return a + b
}

// fit is a weighted least-squares fit of the first series on a constant and the others.
type fit struct {
	intercept, slope float64 // meaningful for one regressor
	variance         float64 // of the residuals
}

// regress is all NaN without more days than coefficients, and if a regressor is flat or follows from the others.
func regress(w *Window) fit {
	none, k := fit{math.NaN(), math.NaN(), math.NaN()}, len(w.Series)
	if len(w.Marks) <= k {
		return none
	}
	var means, own [MaxSeries]float64
	var sums [MaxSeries][MaxSeries]float64 // the lower triangle
	for i := range k {
		means[i] = weightedMean(w.Series[i], w.Marks)
		for j := range i + 1 {
			sums[i][j] = w.covariance(i, j, means[i], means[j])
		}
		own[i] = sums[i][i]
	}
	// Eliminating the regressors one by one leaves the residuals' sum of squares in the corner.
	for pivot := k - 1; pivot > 0; pivot-- {
		if sums[pivot][pivot] <= Collinear*own[pivot] {
			return none
		}
		for i := range pivot {
			for j := range i + 1 {
				sums[i][j] -= sums[pivot][i] * sums[pivot][j] / sums[pivot][pivot]
			}
		}
	}
	slope := sums[1][0] / sums[1][1]
	return fit{means[0] - float64(slope*means[1]), slope, max(0, sums[0][0]) / sum(w.Marks)}
}

// Beta returns the slope of the first series on the second, with the marks as weights.
// It is NaN below 3 days, and if the second is flat.
func Beta(w *Window) float64 { return regress(w).slope }

// Alpha returns the intercept of that fit.
func Alpha(w *Window) float64 { return regress(w).intercept }

// ResidStd returns the weighted deviation, with no correction for bias, of the residuals of the first series on a
// constant and the others. It is NaN without more days than coefficients, and if the others are collinear.
func ResidStd(w *Window) float64 { return math.Sqrt(regress(w).variance) }
