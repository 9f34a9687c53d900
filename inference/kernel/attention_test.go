package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func naiveAttention(w, b, query, states []float32, steps int) (pooled []float64) {
	hidden := len(w) / len(b)
	for row := range slices.Chunk(states, steps*hidden) {
		sum, shares := make([]float64, hidden), 0.0
		for h := range slices.Chunk(row, hidden) {
			relevance := 0.0
			for key := range query {
				total := float64(b[key])
				for unit, value := range h {
					total += float64(value) * float64(w[unit*len(b)+key])
				}
				relevance += math.Tanh(total) * float64(query[key])
			}
			shares += math.Exp(relevance)
			for unit, value := range h {
				sum[unit] += math.Exp(relevance) * float64(value)
			}
		}
		for _, total := range sum {
			pooled = append(pooled, total/shares)
		}
	}
	return pooled
}

func TestEveryShapeOfAttentionMatchesTheFormulaRowByRow(t *testing.T) {
	needKernels(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		hidden, keys, steps, rows := 8+random.IntN(30), 1+random.IntN(40), 1+random.IntN(9), random.IntN(20)
		w, b, query := normal(random, hidden*keys, 0.3), normal(random, keys, 0.5), normal(random, keys, 0.5)
		states, a := normal(random, rows*steps*hidden, 0.5), NewAttention(w, b, query)
		together, alone := make([]float32, rows*hidden), make([]float32, rows*hidden)
		a.Run(together, states, rows, steps)
		checkClose(t, together, naiveAttention(w, b, query, states, steps), 1e-6)
		for row := range rows {
			a.Run(alone[row*hidden:], states[row*steps*hidden:], 1, steps)
		}
		if !slices.Equal(together, alone) {
			t.Fatal("the rows differ together and alone")
		}
	}
}
