package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// coarse numbers often lie exactly on a threshold.
func coarse(random *rand.Rand) float32 { return float32(random.IntN(9) - 4) }

func randomTree(random *rand.Rand, leaves, width int) *Node {
	if leaves == 1 {
		return &Node{Value: float32(random.NormFloat64())}
	}
	left := 1 + random.IntN(leaves-1)
	return &Node{random.IntN(width), coarse(random), randomTree(random, left, width), randomTree(random, leaves-left, width)}
}

func walk(node *Node, row []float32) float32 {
	switch {
	case node.Left == nil:
		return node.Value
	case row[node.Column] <= node.Value:
		return walk(node.Left, row)
	}
	return walk(node.Right, row)
}

func TestForestsGiveTheBitsOfAWalk(t *testing.T) {
	needKernels(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		widths, rows := []int{1 + random.IntN(9), 1 + random.IntN(9)}, random.IntN(100)
		roots := make([]*Node, 1+random.IntN(6))
		for i := range roots {
			roots[i] = randomTree(random, 1+random.IntN(1<<random.IntN(9)), 1+random.IntN(widths[0]+widths[1]))
		}
		parts, want := make([][]float32, 2), make([]float32, rows)
		for i := range want {
			var row []float32
			for part, width := range widths {
				for range width {
					row = append(row, coarse(random))
					parts[part] = append(parts[part], row[len(row)-1])
				}
			}
			for _, root := range roots {
				want[i] += walk(root, row)
			}
		}
		got := make([]float32, rows)
		NewForest(roots).Run(got, parts...)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func BenchmarkForest(b *testing.B) {
	needKernels(b)
	const rows, width = 5400, 180
	random := rand.New(rand.NewPCG(1, 2))
	var roots []*Node
	for range 400 {
		roots = append(roots, randomTree(random, 63, width))
	}
	forest, x, sums := NewForest(roots), normal(random, rows*width, 2), make([]float32, rows)
	for b.Loop() {
		forest.Run(sums, x)
	}
}
