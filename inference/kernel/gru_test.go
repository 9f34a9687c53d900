package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func needKernels(t testing.TB) {
	t.Helper()
	if !Available() {
		t.Skip("this processor leaves the work to ONNX Runtime")
	}
}

func normal(random *rand.Rand, count int, deviation float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(deviation * random.NormFloat64())
	}
	return values
}

type layer struct {
	w, r, b       []float32
	width, hidden int
}

func randomLayer(random *rand.Rand, width, hidden int) layer {
	deviation := 1 / math.Sqrt(float64(hidden))
	return layer{normal(random, 3*hidden*width, deviation), normal(random, 3*hidden*hidden, deviation), normal(random, 6*hidden, 0.5), width, hidden}
}

func (l layer) run(code gruCode, x []float32, steps int) []float32 {
	rows := len(x) / steps / l.width
	// NaNs show a state that is read before it is written, and a write past the end.
	states := slices.Repeat([]float32{float32(math.NaN())}, (rows*steps+1)*l.hidden)
	newGRU(code, l.w, l.r, l.b, l.hidden).Run(states, x, rows, steps)
	if slices.ContainsFunc(states[rows*steps*l.hidden:], func(v float32) bool { return v == v }) {
		panic("wrote past the end")
	}
	return states[:rows*steps*l.hidden]
}

func (l layer) naive(x []float32, steps int) (states []float64) {
	for row := range slices.Chunk(x, steps*l.width) {
		h := make([]float64, l.hidden)
		for input := range slices.Chunk(row, l.width) {
			sums := func(unit int) (fromInput, fromState float64) {
				for i, value := range input {
					fromInput += float64(value) * float64(l.w[unit*l.width+i])
				}
				for i, value := range h {
					fromState += value * float64(l.r[unit*l.hidden+i])
				}
				return fromInput + float64(l.b[unit]), fromState + float64(l.b[3*l.hidden+unit])
			}
			sigmoid := func(a, b float64) float64 { return 1 / (1 + math.Exp(-a-b)) }
			for unit := range l.hidden {
				z, r := sigmoid(sums(unit)), sigmoid(sums(l.hidden+unit))
				fromInput, fromState := sums(2*l.hidden + unit)
				states = append(states, (1-z)*math.Tanh(fromInput+r*fromState)+z*h[unit])
			}
			h = states[len(states)-l.hidden:]
		}
	}
	return states
}

func eachCode(t *testing.T, test func(*testing.T, gruCode, *rand.Rand)) {
	needKernels(t)
	for _, code := range gruCodes {
		t.Run(fmt.Sprint(code.lanes, " lanes"), func(t *testing.T) { test(t, code, rand.New(rand.NewPCG(1, 2))) })
	}
}

func checkClose(t *testing.T, got []float32, want []float64, limit float64) {
	t.Helper()
	for i := range want {
		if gap := math.Abs(float64(got[i]) - want[i]); !(gap <= limit) {
			t.Fatalf("value %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func TestEveryShapeOfGRUMatchesTheFormula(t *testing.T) {
	eachCode(t, func(t *testing.T, code gruCode, random *rand.Rand) {
		for range 60 {
			l, steps := randomLayer(random, 1+random.IntN(12), code.lanes+random.IntN(30)), 1+random.IntN(8)
			x := normal(random, random.IntN(75)*steps*l.width, 1)
			checkClose(t, l.run(code, x, steps), l.naive(x, steps), 1e-6)
		}
	})
}

func TestTinyAndHugeInputsKeepTheirPrecision(t *testing.T) {
	eachCode(t, func(t *testing.T, code gruCode, random *rand.Rand) {
		l := randomLayer(random, 1, 20)
		clear(l.b)
		for _, size := range []float64{1e-20, 1e-6, 1e-2, 10, 1e3, 1e30} {
			x := normal(random, 200, size)
			checkClose(t, l.run(code, x, 5), l.naive(x, 5), 1e-6*min(1, size))
		}
	})
}

func TestARowsBitsDependOnNoOtherRowNorOnTheVectors(t *testing.T) {
	eachCode(t, func(t *testing.T, code gruCode, random *rand.Rand) {
		const rows, steps = 39, 4
		l := randomLayer(random, 3, 21)
		x := normal(random, rows*steps*l.width, 1)
		var alone []float32
		for row := range slices.Chunk(x, steps*l.width) {
			alone = append(alone, l.run(gruCodes[len(gruCodes)-1], row, steps)...)
		}
		if !slices.Equal(l.run(code, x, steps), alone) {
			t.Error("the rows differ together and alone")
		}
	})
}

func TestANaNIsNotHidden(t *testing.T) {
	eachCode(t, func(t *testing.T, code gruCode, random *rand.Rand) {
		const rows, steps = 4, 3
		l := randomLayer(random, 1, 16)
		x := normal(random, rows*steps, 1)
		x[steps+1] = float32(math.NaN())
		for i, state := range l.run(code, x, steps) {
			if at := i / l.hidden; math.IsNaN(float64(state)) != (at == steps+1 || at == steps+2) {
				t.Fatalf("row %d, step %d is %v", at/steps, at%steps, state)
			}
		}
	})
}

func BenchmarkGRU(b *testing.B) {
	needKernels(b)
	const rows, steps = 64, 30
	for _, size := range [][2]int{{6, 32}, {6, 64}, {64, 64}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			l := randomLayer(random, size[0], size[1])
			g, x, states := NewGRU(l.w, l.r, l.b, l.hidden), normal(random, rows*steps*l.width, 1), make([]float32, rows*steps*l.hidden)
			for b.Loop() {
				g.Run(states, x, rows, steps)
			}
			b.ReportMetric(float64(b.N*rows*steps*2*(len(l.w)+len(l.r)))/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
