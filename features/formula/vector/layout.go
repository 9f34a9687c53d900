package vector

import "math"

// Fill sets every value of x. It copies, which unlike a loop moves many values at once.
func Fill(x []float64, value float64) {
	if len(x) == 0 {
		return
	}
	x[0] = value
	for done := 1; done < len(x); done *= 2 {
		copy(x[done:], x[:done])
	}
}

// Gather sets each day of dst from that day's column, at the rows that the lanes have on the day.
// The rows must be within the columns, which is not checked.
func Gather(dst []float64, columns [][]float64, rows []int32) {
	dst, rows = dst[:len(columns)*Lanes], rows[:len(columns)*Lanes]
	if Available.gather != nil {
		Available.gather(dst, columns, rows)
		return
	}
	for cell, row := range rows {
		dst[cell] = columns[cell/Lanes][row]
	}
}

// Finite copies whole days, with NaN for an infinity and 0 for −0.
func Finite(dst, x []float64) {
	if x = x[:len(dst)]; Available.finite != nil {
		Available.finite(dst, x, nil, nil)
		return
	}
	for i, value := range x {
		if dst[i] = value + 0; value*0 != 0 {
			dst[i] = math.NaN()
		}
	}
}

// Rows lays out the columns' values from one place up to another as rows of float32s, which fill dst.
// A NaN becomes 0, and what is beyond the range of a float32 its largest.
func Rows(dst []float32, columns [][]float64, from, end int) {
	width, done, fours := len(columns), 0, from+(end-from)&^3
	dst = dst[:(end-from)*width]
	for ; Available.narrow != nil && done+4 <= width && from < fours; done += 4 {
		c := columns[done:]
		Available.narrow(dst[done:], width, c[0][from:fours], c[1][from:fours], c[2][from:fours], c[3][from:fours])
	}
	for c, column := range columns {
		first := from
		if c < done {
			first = fours
		}
		for i := first; i < end; i++ {
			value := column[i]
			if math.IsNaN(value) {
				value = 0
			} else if math.Abs(value) > math.MaxFloat32 {
				value = math.Copysign(math.MaxFloat32, value)
			}
			dst[(i-from)*width+c] = float32(value)
		}
	}
}
