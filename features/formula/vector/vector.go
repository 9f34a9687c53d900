// Package vector holds the formula operators as AVX2 kernels. Each does the arithmetic of its portable version in the
// same order, for four stocks at once, and so gives the same bits. On other processors there are none.
package vector

//go:generate go run ./generate -out kernels_amd64.s -stubs kernels_amd64.go -pkg vector

// Lanes is how many stocks lie side by side: a series holds lane l's value for day d at d × Lanes + l.
const Lanes = 16

// Elementwise sets each dst[i] from the i-th value of each argument that it takes. Here they are whole days long.
type Elementwise = func(dst, a, b, c []float64)

// Moving sets each dst[i] to a statistic of the window of so many days that starts at x[i], and for pairs at y[i].
// Where a window has a missing value or is a special case, the result is not finite and means nothing.
// It reports whether there is such a result.
type Moving = func(dst, x, y, marks []float64, days int) (undecided bool)

// Kernels are what the processor can run. Each may be absent.
type Kernels struct {
	Elementwise map[string]Elementwise // by the operator's name
	Moving      map[string]Moving
	// Replace takes one day's values out of sorted days and puts another's in, lane by lane. A NaN counts as +Inf.
	// The last of the sorted days is all +Inf, and stays so.
	Replace func(sorted, leaving, entering []float64)

	finite Elementwise
	gather func(dst []float64, columns [][]float64, rows []int32)
	narrow func(dst []float32, width int, a, b, c, d []float64) // four columns, whose length is a multiple of four
}

// Available is this processor's kernels.
var Available Kernels
