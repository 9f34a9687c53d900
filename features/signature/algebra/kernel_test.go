package algebra

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorKernelsGiveThePortableBits(t *testing.T) {
	logarithmWith := func(k kernels) Tensor {
		w, random := NewWorkspace(), rand.New(rand.NewPCG(1, 2))
		w.kernels = k
		segment := func() (x Vector) {
			for i := range len(x) * Width {
				x[i/Width][i%Width] = random.NormFloat64()
			}
			return x
		}
		s, next, log := NewTensor(), NewTensor(), NewTensor()
		for range 5 {
			w.Extend(next, new(segment()))
			w.Scale(next, next, new(segment()))
			w.Multiply(s, next)
			w.Precede(s, new(segment()))
		}
		w.Log(log, s)
		return log
	}
	if !slices.Equal(logarithmWith(quickest), logarithmWith(portable)) {
		t.Error("they differ")
	}
}
