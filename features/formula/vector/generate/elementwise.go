package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func elementwiseKernels() {
	binary("add", add)
	binary("sub", sub)
	binary("mul", mul)
	binary("div", div)
	// As for Go's max and min, a NaN wins, and −0 is below 0.
	binary("greater", func(a, b vec) vec { return or(and(larger(a, b), larger(b, a)), is(a, unordered, b)) })
	binary("less", func(a, b vec) vec { return or(smaller(a, b), smaller(b, a)) })
	comparison("gt", above)
	comparison("ge", atLeast)
	comparison("lt", below)
	comparison("le", atMost)
	comparison("eq", equal)
	comparison("ne", unequal)
	binary("and", func(a, b vec) vec { return truth(and(isTrue(a), isTrue(b))) })
	binary("or", func(a, b vec) vec { return truth(or(isTrue(a), isTrue(b))) })
	elementwise("choose", 3, func(args []vec) vec { return choose(isTrue(args[0]), args[1], args[2]) })
	unary("abs", abs)
	unary("sqrt", sqrt)
	unary("log", log)
}

func elementwise(name string, arity int, f func(args []vec) vec) {
	build.TEXT(name, build.NOSPLIT, "func(dst, a, b, c []float64)")
	var pointers []reg.Register
	for _, slice := range []string{"a", "b", "c"}[:arity] {
		pointers = append(pointers, base(slice))
	}
	eachResult(func() vec {
		var args []vec
		for _, pointer := range pointers {
			args = append(args, load(operand.Mem{Base: pointer}))
		}
		return f(args)
	}, pointers...)
	finish()
}

func unary(name string, f func(vec) vec) {
	elementwise(name, 1, func(args []vec) vec { return f(args[0]) })
}

func binary(name string, f func(a, b vec) vec) {
	elementwise(name, 2, func(args []vec) vec { return f(args[0], args[1]) })
}

func comparison(name string, r relation) {
	binary(name, func(a, b vec) vec { return truth(is(a, r, b)) })
}

func truth(mask vec) vec { return and(mask, number(1)) }

func isTrue(a vec) vec { return is(abs(a), above, zero()) }

// wholeNumbers is the float64 whose lowest bits count in ones.
const wholeNumbers = 1 << 52

// log is FreeBSD's method, which math.Log uses too: with x = 2^k × (1 + f), a polynomial in s = f / (2 + f).
func log(x vec) vec {
	const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10
	fraction := or(and(x, bits(1<<52-1)), number(0.5))
	exponent := or(into(build.VPSRLQ, operand.U8(52), x), number(wholeNumbers))
	doubled := truth(is(fraction, atMost, number(math.Sqrt2/2)))
	k := sub(sub(exponent, number(wholeNumbers+1022)), doubled)
	f := sub(mul(fraction, add(doubled, number(1))), number(1))
	s := div(f, add(number(2), f))
	s2 := mul(s, s)
	s4 := mul(s2, s2)
	odd := mul(s2, polynomial(s4, 6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01))
	even := mul(s4, polynomial(s4, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01))
	halfSquare := mul(mul(number(0.5), f), f)
	tail := add(mul(s, add(halfSquare, add(odd, even))), mul(k, number(ln2Low)))
	result := sub(mul(k, number(ln2High)), sub(sub(halfSquare, tail), f))
	result = choose(is(x, below, number(math.Inf(1))), result, x)
	return or(choose(is(x, equal, zero()), number(math.Inf(-1)), result), is(x, below, zero()))
}

// polynomial takes the constant term first.
func polynomial(x vec, terms ...float64) vec {
	if len(terms) == 1 {
		return number(terms[0])
	}
	rest := mul(x, polynomial(x, terms[1:]...))
	return add(number(terms[0]), rest)
}
