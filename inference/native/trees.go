package native

import (
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// maxColumn keeps a damaged graph from asking for a huge block.
const maxColumn = 1 << 20

// ensemble is a node's trees as a table, whichever operator they came in.
type ensemble struct {
	rows  []treeRow
	roots []int
	base  float32 // added to the sum
}

// treeRow is a leaf, or a split whose children are rows.
type treeRow struct {
	isLeaf, strict bool // a strict split sends its own value right
	column         int64
	value          float32
	left, right    int
}

// replaceTrees reports whether the node is trees that the kernel has taken. They must read the graph's inputs, which
// are finite, so that their rules for missing values never apply.
func (s *splitter) replaceTrees(node onnx.Node) bool {
	read, columns := ensembleReaders[node.Op], s.joined[node.Input(0)]
	if read == nil || len(columns.dims) != 1 {
		return false
	}
	trees := read(node.Attributes())
	forest := kernel.NewForest(trees.link())
	if forest == nil {
		return false
	}
	s.define(node.Output(0), "Identity", []string{s.addKernel(runTrees(forest, trees.base), columns.inputs, onnx.Open, 1)})
	s.plan.HasTrees = true
	return true
}

// link returns nil unless the rows are trees, none too large, with no row in two places.
func (e ensemble) link() []*kernel.Node {
	used, left := make([]bool, len(e.rows)), 0
	var visit func(index int) *kernel.Node
	visit = func(index int) *kernel.Node {
		if left--; left < 0 || index < 0 || index >= len(used) || used[index] {
			return nil
		}
		used[index] = true
		row := e.rows[index]
		if row.isLeaf {
			return &kernel.Node{Value: row.value}
		}
		node := &kernel.Node{Column: int(row.column), Value: row.value, Left: visit(row.left), Right: visit(row.right)}
		if node.Left == nil || node.Right == nil || row.column < 0 || row.column >= maxColumn {
			return nil
		}
		if row.strict {
			node.Value = math.Nextafter32(row.value, float32(math.Inf(-1)))
		}
		return node
	}
	roots := make([]*kernel.Node, len(e.roots))
	for tree, root := range e.roots {
		left = 2*kernel.MaxLeaves - 1
		if roots[tree] = visit(root); roots[tree] == nil {
			return nil
		}
	}
	return roots
}

func runTrees(forest *kernel.Forest, base float32) kernelFunc {
	return func(inputs []session.Tensor, buffer []float32) (session.Tensor, error) {
		stocks, count := inputs[0].Dims[0], 0
		parts := make([][]float32, len(inputs))
		for i, input := range inputs {
			if input.Dims[0] != stocks {
				return session.Tensor{}, fmt.Errorf("its trees join inputs of %d and %d rows", stocks, input.Dims[0])
			}
			parts[i], count = input.Values, count+len(input.Values)
		}
		if count < forest.Width*int(stocks) {
			return session.Tensor{}, fmt.Errorf("its trees read %d columns, and are given %d", forest.Width, count/int(stocks))
		}
		sums := tensorIn(buffer, stocks, 1)
		forest.Run(sums.Values, parts...)
		for i := range sums.Values {
			sums.Values[i] += base
		}
		return sums, nil
	}
}
