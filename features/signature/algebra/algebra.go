// Package algebra computes signatures of paths of time and five channels, several paths at a time, for the
// log-signatures of the ten pairs of channels with time. Nothing allocates once a Workspace is made.
package algebra

const (
	// Depth is the level at which signatures are truncated.
	Depth = 5
	// Channels counts time, which is the first.
	Channels = byte(len(Letters))
	// PairSize is the number of Lyndon words over three letters: 3 + 3 + 8 + 18 + 48.
	PairSize = 80
	// Size is the number of coordinates over all pairs.
	Size = 10 * PairSize
)

// Vector is a point, a segment or a scale for each channel.
type Vector [Channels]Lanes

// Tensor is a signature or its logarithm.
type Tensor []Lanes

// NewTensor returns the signature of a path that has not moved.
func NewTensor() Tensor {
	t := make(Tensor, len(compiled().words))
	t.Reset()
	return t
}

// Reset makes t the signature of a path that has not moved.
func (t Tensor) Reset() {
	clear(t)
	t[0] = Broadcast(1)
}

// Column is one coordinate of one pair's log-signature.
type Column struct {
	Word  string // in Letters
	Index int    // in the Tensor that Log gives; pairs share the words that use at most one of their channels
}

// Columns returns Size coordinates: pair by pair (open and high, open and low, …), shorter words first.
func Columns() []Column {
	p := compiled()
	columns := make([]Column, len(p.columns))
	for i, w := range p.columns {
		columns[i] = Column{Word: spell(w), Index: int(p.places[i])}
	}
	return columns
}

// Workspace is the scratch memory of one goroutine.
type Workspace struct {
	*programs
	kernels
	horners, inner   Tensor
	fractions        []Lanes // on their own, they start on a cache line
	segment, factors Vector  // copies, so that the callers' stay on the stack
	scales           []Lanes
}

// NewWorkspace returns a Workspace.
func NewWorkspace() *Workspace {
	p := compiled()
	return &Workspace{
		programs: p, kernels: quickest, horners: NewTensor(), inner: NewTensor(),
		fractions: make([]Lanes, len(p.dividing)), scales: make([]Lanes, len(p.multiples)+1),
	}
}

// Extend appends a straight segment x to a path: s becomes s ⊗ exp(x).
func (w *Workspace) Extend(s Tensor, x *Vector) { w.join(&w.after, s, x) }

// Precede puts a straight segment x before a path: s becomes exp(x) ⊗ s.
func (w *Workspace) Precede(s Tensor, x *Vector) { w.join(&w.before, s, x) }

func (w *Workspace) join(side *joining, s Tensor, x *Vector) {
	w.segment = *x
	w.products(w.dividing, w.fractions, w.segment[:], w.reciprocals)
	w.horners[0] = Broadcast(1)
	for k := Depth; k > 0; k-- { // each level reads the lower ones as they were
		w.run(side.horner[k], w.horners, s, w.horners, w.fractions)
		w.run(side.grow[k], s, s, w.horners, w.fractions)
	}
}

// Multiply appends another path by Chen's identity: s becomes s ⊗ next. They must not be the same.
func (w *Workspace) Multiply(s, next Tensor) { w.accumulate(w.product, s, s, s, next) }

// Scale sets dst to the signature of src's path with each channel multiplied by a factor.
// They may be the same.
func (w *Workspace) Scale(dst, src Tensor, by *Vector) {
	w.setScales(by)
	w.products(w.scaling, dst, src, w.scales)
}

func (w *Workspace) setScales(by *Vector) {
	w.scales[0], w.factors = Broadcast(1), *by
	w.products(w.multiples, w.scales, w.scales, w.factors[:])
}

// Log sets dst to the logarithm of s in the Lyndon basis, to be read at Columns. They must not be the same.
func (w *Workspace) Log(dst, s Tensor) {
	outer, inner := dst, w.inner // they swap an even number of times before the last factor, as Depth is odd
	inner[0] = Broadcast(logCoefficient(Depth))
	for k := Depth - 1; k >= 0; k-- {
		w.accumulate(w.series[k], outer, nil, s, inner)
		if k > 0 {
			outer[0] = Broadcast(logCoefficient(k))
		}
		outer, inner = inner, outer
	}
	w.accumulate(w.toBasis, dst, dst, dst, w.weights)
}

// Coordinates writes each lane of a logarithm in the order of Columns, with the channels scaled as by Scale.
func (w *Workspace) Coordinates(dst [Width]*[Size]float32, log Tensor, by *Vector) {
	w.setScales(by)
	d0, d1, d2, d3, d4, d5, d6, d7 := dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7]
	for i, place := range w.places[:Size] {
		x, y := &log[place], &w.scales[w.scaling[place].right]
		d0[i], d1[i], d2[i], d3[i] = float32(x[0]*y[0]), float32(x[1]*y[1]), float32(x[2]*y[2]), float32(x[3]*y[3])
		d4[i], d5[i], d6[i], d7[i] = float32(x[4]*y[4]), float32(x[5]*y[5]), float32(x[6]*y[6]), float32(x[7]*y[7])
	}
}

// logCoefficient is that of X to the k in log(1 + X).
func logCoefficient(k int) float64 { return float64(2*(k%2)-1) / float64(k) }
