package formula

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

var oddValues = []float64{
	0, math.Copysign(0, -1), 1, -1, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64,
	math.SmallestNonzeroFloat64, 1e-200, 1e200, math.Sqrt2, math.Sqrt2 / 2,
}

// mixedLanes has lanes of noise, of ties, of signed zeros, of barely any change and with odd values here and there.
func mixedLanes(random *rand.Rand, days int) []float64 {
	series := make([]float64, days*lanes)
	for lane := range lanes {
		kind := random.IntN(8)
		for d := range days {
			value := random.NormFloat64() * 3
			switch {
			case kind == 0:
				value = math.Round(value)
			case kind == 1:
				value *= 0
			case kind == 2:
				value = 0.1 + math.Round(value/4)*3e-5
			case kind == 3 && random.IntN(20) == 0:
				value = oddValues[random.IntN(len(oddValues))]
			case kind == 4:
				value = math.Exp(10 * value)
			}
			series[d*lanes+lane] = value
		}
	}
	return series
}

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestElementwiseKernelsGiveThePortableBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b, c := mixedLanes(random, 2000), mixedLanes(random, 2000), mixedLanes(random, 2000)
	for i := range len(oddValues) * len(oddValues) {
		a[i], b[i] = oddValues[i/len(oddValues)], oddValues[i%len(oddValues)]
	}
	got, want := make([]float64, len(a)), make([]float64, len(a))
	for name, kernel := range vector.Available.Elementwise {
		kernel(got, a, b, c)
		elementwiseOperators[name].apply(want, a, b, c)
		for i := range got {
			if !sameBits(got[i], want[i]) {
				t.Fatalf("%s(%v, %v, %v) is %v, want %v", name, a[i], b[i], c[i], got[i], want[i])
			}
		}
	}
}

func TestMovingKernelsGiveThePortableBits(t *testing.T) {
	const days = 80
	random := rand.New(rand.NewPCG(3, 4))
	for name, op := range movingOperators {
		for _, length := range []string{"1", "2", "3", "4", "5", "6", "7", "30", "100"} {
			text := name + "($open, " + map[int]string{2: "$close, "}[op.series] + length + map[parameter]string{quantile: ", 0.3", halfLife: ", 4"}[op.parameter] + ")"
			n := must.Get(new(Compiler).Compile(text, nil)).node
			portable := *n.moving
			portable.Kernel, portable.Sorts = nil, false
			for _, from := range []int{0, 40, days - 4} {
				series, lives := [][]float64{mixedLanes(random, days), mixedLanes(random, days)}[:len(n.args)], make([]rolling.Life, lanes)
				for lane := range lives {
					lives[lane] = rolling.Life{First: max(0, random.IntN(4*days)-3*days), Last: days - 1}
				}
				stretches := []rolling.Stretch{{From: from, End: from + 1}, {From: from + 3, End: days}}
				got, want := make([]float64, days*lanes), make([]float64, days*lanes)
				new(rolling.Runner).Run(got, n.moving, series, lives, stretches)
				new(rolling.Runner).Run(want, &portable, series, lives, stretches)
				for cell := from * lanes; cell < len(got); cell++ {
					if cell/lanes >= lives[cell%lanes].First && !sameBits(got[cell], want[cell]) {
						t.Fatalf("%s is %v on day %d of lane %d, want %v", text, got[cell], cell/lanes, cell%lanes, want[cell])
					}
				}
			}
		}
	}
}
