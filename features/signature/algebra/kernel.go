package algebra

//go:generate go run ./generate -out kernels_amd64.s

// Width is how many paths go through each operation together, which spreads the cost of reading its indices.
const Width = 8

// Lanes holds one number for each path. No lane ever affects another.
type Lanes [Width]float64

// Broadcast returns the same number in every lane.
func Broadcast(x float64) Lanes { return Lanes{x, x, x, x, x, x, x, x} }

// term is one step of a program: dst[at] = base[at] + x[left]·y[right].
type term struct{ at, left, right uint16 }

// kernels carry out terms, with the same bits on every processor. The vector ones do not check the terms' places.
type kernels struct {
	products        func(terms []term, dst, x, y []Lanes)
	run, accumulate func(terms []term, dst, base, x, y []Lanes)
}

var (
	portable = kernels{products, run, accumulate}
	quickest = portable
)

// run carries out terms in order. The slices may be the same. The conversions stop a compiler from fusing.
func run(terms []term, dst, base, x, y []Lanes) {
	base = base[:len(dst)]
	for _, t := range terms {
		d, b, l, r := &dst[t.at], &base[t.at], &x[t.left], &y[t.right]
		d[0] = b[0] + float64(l[0]*r[0])
		d[1] = b[1] + float64(l[1]*r[1])
		d[2] = b[2] + float64(l[2]*r[2])
		d[3] = b[3] + float64(l[3]*r[3])
		d[4] = b[4] + float64(l[4]*r[4])
		d[5] = b[5] + float64(l[5]*r[5])
		d[6] = b[6] + float64(l[6]*r[6])
		d[7] = b[7] + float64(l[7]*r[7])
	}
}

// accumulate is run for terms that come in rows with the same at: each row's sum stays in registers, so no term may
// read the place that its row writes, but as it was before. A nil base is zeros.
func accumulate(terms []term, dst, base, x, y []Lanes) {
	for i := 0; i < len(terms); {
		at := terms[i].at
		var d0, d1, d2, d3, d4, d5, d6, d7 float64
		if base != nil {
			b := &base[at]
			d0, d1, d2, d3, d4, d5, d6, d7 = b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]
		}
		for ; i < len(terms) && terms[i].at == at; i++ {
			l, r := &x[terms[i].left], &y[terms[i].right]
			d0 += float64(l[0] * r[0])
			d1 += float64(l[1] * r[1])
			d2 += float64(l[2] * r[2])
			d3 += float64(l[3] * r[3])
			d4 += float64(l[4] * r[4])
			d5 += float64(l[5] * r[5])
			d6 += float64(l[6] * r[6])
			d7 += float64(l[7] * r[7])
		}
		d := &dst[at]
		d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7] = d0, d1, d2, d3, d4, d5, d6, d7
	}
}

// products is run without a base.
func products(terms []term, dst, x, y []Lanes) {
	for _, t := range terms {
		d, l, r := &dst[t.at], &x[t.left], &y[t.right]
		d[0], d[1], d[2], d[3] = l[0]*r[0], l[1]*r[1], l[2]*r[2], l[3]*r[3]
		d[4], d[5], d[6], d[7] = l[4]*r[4], l[5]*r[5], l[6]*r[6], l[7]*r[7]
	}
}
