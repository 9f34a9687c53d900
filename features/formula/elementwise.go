package formula

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/formula/vector"
)

// elementwise sets each dst[i] from the i-th value of each argument. Those that it does not take are nil.
type elementwise func(dst, a, b, c []float64)

type elementwiseOperator struct {
	arity int
	apply elementwise
}

// The commonest are written as loops, which saves a call for each value. Comparisons give 1 or 0, and as in NumPy
// only Ne holds for a NaN. Any value but 0 is true, except NaN.
var elementwiseOperators = map[string]elementwiseOperator{
	"Add": {2, func(dst, a, b, _ []float64) {
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	}},
	"Sub": {2, func(dst, a, b, _ []float64) {
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	}},
	"Mul": {2, func(dst, a, b, _ []float64) {
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	}},
	"Div": {2, func(dst, a, b, _ []float64) {
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	}},
	"If": {3, func(dst, condition, then, otherwise []float64) {
		for i := range dst {
			if dst[i] = otherwise[i]; isTrue(condition[i]) {
				dst[i] = then[i]
			}
		}
	}},
	"Power":   binary(math.Pow),
	"Greater": binary(func(a, b float64) float64 { return max(a, b) }),
	"Less":    binary(func(a, b float64) float64 { return min(a, b) }),
	"Gt":      binary(func(a, b float64) float64 { return truth(a > b) }),
	"Ge":      binary(func(a, b float64) float64 { return truth(a >= b) }),
	"Lt":      binary(func(a, b float64) float64 { return truth(a < b) }),
	"Le":      binary(func(a, b float64) float64 { return truth(a <= b) }),
	"Eq":      binary(func(a, b float64) float64 { return truth(a == b) }),
	"Ne":      binary(func(a, b float64) float64 { return truth(a != b) }),
	"And":     binary(func(a, b float64) float64 { return truth(isTrue(a) && isTrue(b)) }),
	"Or":      binary(func(a, b float64) float64 { return truth(isTrue(a) || isTrue(b)) }),
	"Not":     unary(func(a float64) float64 { return truth(!isTrue(a)) }),
	"Abs":     unary(math.Abs),
	"Log":     unary(math.Log),
	"Exp":     unary(math.Exp),
	"Sqrt":    unary(math.Sqrt),
	"Sign":    unary(sign),
}

// forDays returns the quickest version of an operator for series of whole days.
func forDays(name string) elementwise {
	if kernel := vector.Available.Elementwise[name]; kernel != nil {
		return kernel
	}
	return elementwiseOperators[name].apply
}

func unary(f func(float64) float64) elementwiseOperator {
	return elementwiseOperator{1, func(dst, a, _, _ []float64) {
		for i := range dst {
			dst[i] = f(a[i])
		}
	}}
}

func binary(f func(a, b float64) float64) elementwiseOperator {
	return elementwiseOperator{2, func(dst, a, b, _ []float64) {
		for i := range dst {
			dst[i] = f(a[i], b[i])
		}
	}}
}

func isTrue(value float64) bool { return math.Abs(value) > 0 }

func truth(holds bool) float64 {
	one := 0
	if holds {
		one = 1
	}
	return float64(one)
}

func sign(value float64) float64 {
	if isTrue(value) {
		return math.Copysign(1, value)
	}
	return value
}
