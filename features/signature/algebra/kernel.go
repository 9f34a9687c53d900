package algebra

// Width is how many paths go through each operation together, which spreads the cost of reading its indices.
const Width = 8

// Lanes holds one number for each path. No lane ever affects another.
type Lanes [Width]float64

// Broadcast returns the same number in every lane.
func Broadcast(x float64) Lanes { return Lanes{x, x, x, x, x, x, x, x} }

// term is one step of a program: dst[at] = base[at] + x[left]·y[right].
type term struct{ at, left, right uint16 }

// run carries out terms in order. The slices may be the same.
func run(terms []term, dst, base, x, y []Lanes) {
	base = base[:len(dst)]
	for _, t := range terms {
		d, b, l, r := &dst[t.at], &base[t.at], &x[t.left], &y[t.right]
		d[0] = b[0] + l[0]*r[0]
		d[1] = b[1] + l[1]*r[1]
		d[2] = b[2] + l[2]*r[2]
		d[3] = b[3] + l[3]*r[3]
		d[4] = b[4] + l[4]*r[4]
		d[5] = b[5] + l[5]*r[5]
		d[6] = b[6] + l[6]*r[6]
		d[7] = b[7] + l[7]*r[7]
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
			d0 += l[0] * r[0]
			d1 += l[1] * r[1]
			d2 += l[2] * r[2]
			d3 += l[3] * r[3]
			d4 += l[4] * r[4]
			d5 += l[5] * r[5]
			d6 += l[6] * r[6]
			d7 += l[7] * r[7]
		}
		d := &dst[at]
		d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7] = d0, d1, d2, d3, d4, d5, d6, d7
	}
}

func multiply(dst, x, y *Lanes) {
	dst[0], dst[1], dst[2], dst[3] = x[0]*y[0], x[1]*y[1], x[2]*y[2], x[3]*y[3]
	dst[4], dst[5], dst[6], dst[7] = x[4]*y[4], x[5]*y[5], x[6]*y[6], x[7]*y[7]
}
