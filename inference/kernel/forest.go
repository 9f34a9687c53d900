package kernel

import (
	"math"
	"sync"
)

// MaxLeaves bounds a tree. Every row meets every split, so a far larger one is quicker to walk.
const MaxLeaves = 1024

// Node is a split, or a leaf if Left is nil.
type Node struct {
	Column      int
	Value       float32 // a leaf's, or the largest that goes left
	Left, Right *Node
}

// Forest adds up trees without a branch, for a block of rows at once. Leaves are numbered from left to right, and
// every row starts at a tree's first. Each split, parents first, then moves the rows that stand at its leftmost
// leaf, and are above its threshold, to the leftmost leaf of its right side.
type Forest struct {
	Width int // the columns that a row must have

	splits []int32 // four each: the column's offset in a block, the threshold's bits, and those two leaves
	sizes  []int   // each tree's number of splits
	leaves []float32
	blocks sync.Pool
}

// NewForest returns nil if the processor cannot run it, or there is no tree. Columns must be in [0, 2^24).
func NewForest(roots []*Node) *Forest {
	if treeCode == nil || len(roots) == 0 {
		return nil
	}
	f := &Forest{}
	for _, root := range roots {
		if root.Left == nil {
			root = &Node{Left: root, Right: root}
		}
		before := len(f.leaves)
		f.add(root)
		f.sizes = append(f.sizes, len(f.leaves)-before-1)
	}
	f.blocks.New = func() any { return new(make([]float32, f.Width*blockRows)) }
	return f
}

func (f *Forest) add(node *Node) {
	if node.Left == nil {
		f.leaves = append(f.leaves, node.Value)
		return
	}
	f.Width = max(f.Width, node.Column+1)
	f.splits = append(f.splits, int32(node.Column*blockRows), int32(math.Float32bits(node.Value)), int32(len(f.leaves)), 0)
	right := len(f.splits) - 1
	f.add(node.Left)
	f.splits[right] = int32(len(f.leaves))
	f.add(node.Right)
}

// Run fills sums with each row's leaves, added in the trees' order. The parts are row-major, have a row for each
// sum, and stand side by side in at least Width columns. A NaN goes right.
func (f *Forest) Run(sums []float32, parts ...[]float32) {
	block := f.blocks.Get().(*[]float32)
	defer f.blocks.Put(block)
	totals := make([]float32, blockRows)
	for first := 0; first < len(sums); first += blockRows {
		count, columns := min(blockRows, len(sums)-first), *block
		for _, part := range parts {
			width := len(part) / len(sums)
			columns = transpose(columns, part[first*width:(first+count)*width], width)
		}
		treeCode(&totals[0], &(*block)[0], &f.splits[0], &f.sizes[0], &f.leaves[0], len(f.sizes))
		copy(sums[first:], totals)
	}
}

// transpose writes as many of the rows' columns as there is room for, and returns the room that is left.
func transpose(columns, rows []float32, width int) []float32 {
	used := min(width, len(columns)/blockRows)
	for row := range len(rows) / width {
		for column, value := range rows[row*width:][:used] {
			columns[column*blockRows+row] = value
		}
	}
	return columns[used*blockRows:]
}
