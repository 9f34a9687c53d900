package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLayoutKernelsGiveThePortableBits(t *testing.T) {
	const days, stocks = 31, 3 * Lanes
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 1e39, -1e39, math.Copysign(0, -1), 1e-42}
	columns, rows := make([][]float64, days), make([]int32, days*Lanes)
	for d := range columns {
		for range stocks {
			columns[d] = append(columns[d], []float64{random.NormFloat64(), odd[random.IntN(len(odd))]}[random.IntN(2)])
		}
	}
	for i := range rows {
		rows[i] = random.Int32N(stocks)
	}
	results := func() (bits []uint64) {
		for _, n := range []int{1, 4, 13, days} {
			gathered, finite, laidOut := make([]float64, n*Lanes), make([]float64, n*Lanes), make([]float32, n*n)
			Gather(gathered, columns[:n], rows)
			Finite(finite, gathered)
			Rows(laidOut, columns[:n], 3, 3+n)
			for _, value := range slices.Concat(gathered, finite) {
				bits = append(bits, math.Float64bits(value))
			}
			for _, value := range laidOut {
				bits = append(bits, uint64(math.Float32bits(value)))
			}
		}
		return bits
	}
	got, kernels := results(), Available
	Available = Kernels{}
	defer func() { Available = kernels }()
	if !slices.Equal(got, results()) {
		t.Error("they differ")
	}
}
