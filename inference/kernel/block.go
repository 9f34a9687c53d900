package kernel

import "iter"

const (
	groupRows = 4  // what a matrix product takes at a time
	blockRows = 32 // few enough that they stay in the first-level cache beside a panel of weights
)

// block is whole groups of rows, or one row, which then stands for all of a group.
type block struct{ first, rows, groups int }

func blocks(rows int) iter.Seq[block] {
	return func(yield func(block) bool) {
		for first := 0; first < rows; {
			groups := min(blockRows, rows-first) / groupRows
			b := block{first, max(1, groups*groupRows), max(1, groups)}
			if first += b.rows; !yield(b) {
				return
			}
		}
	}
}

// stride returns how far apart a group's rows are, if a row is so long.
func (b block) stride(length int) int {
	if b.rows == 1 {
		return 0
	}
	return length
}
