package optimise

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The second-order cone holds the vectors u with u₀ ≥ ‖u₁‖. J is the reflection (u₀, u₁) → (u₀, −u₁).

// depth returns √(uᵀJu), which falls to 0 at the cone's surface.
func depth(u []float64) float64 {
	rest := length(u[1:])
	return math.Sqrt((u[0] - rest) * (u[0] + rest))
}

// stepInCone returns the largest α for which u + α·du is in the cone, which may be +Inf. u must be inside.
func stepInCone(u, du []float64) float64 {
	d := depth(u)
	along := (u[0]*du[0] - floats.Dot(u[1:], du[1:])) / d
	shift, across := (along+du[0])/(u[0]+d), 0.0
	for i := 1; i < len(u); i++ {
		rest := du[i] - shift*u[i]
		across += rest * rest
	}
	return d / max(0, math.Sqrt(across)-along)
}

// scaling is Nesterov and Todd's W, for which Wz = W⁻¹s = λ. W⁻² is (2vvᵀ − J) / η².
type scaling struct {
	eta, lambdaDepth float64
	v, lambda        []float64
	scratch          []float64
}

func newScaling(size int) scaling {
	return scaling{v: make([]float64, size), lambda: make([]float64, size), scratch: make([]float64, size)}
}

func (w *scaling) set(s, z []float64) {
	sDepth, zDepth := depth(s), depth(z)
	norm := math.Sqrt(2 + 2*floats.Dot(s, z)/(sDepth*zDepth))
	w.eta, w.lambdaDepth = math.Sqrt(sDepth/zDepth), math.Sqrt(sDepth*zDepth)
	floats.ScaleTo(w.v, 1/(zDepth*norm), z)
	floats.AddScaled(w.v[1:], -1/(sDepth*norm), s[1:])
	w.v[0] += s[0] / (sDepth * norm)
	w.times(w.lambda, z)
}

// times sets dst = Wu, and over sets dst = W⁻¹u. dst may be u.
func (w *scaling) times(dst, u []float64) { w.rotate(dst, u, -1, w.eta) }
func (w *scaling) over(dst, u []float64)  { w.rotate(dst, u, 1, 1/w.eta) }

func (w *scaling) rotate(dst, u []float64, sign, scale float64) {
	head, along := u[0], sign*floats.Dot(w.v[1:], u[1:])
	floats.AddScaledTo(dst[1:], u[1:], sign*(head+along/(1+w.v[0])), w.v[1:])
	dst[0] = w.v[0]*head + along
	floats.Scale(scale, dst)
}

// correction sets dst = W⁻¹(λ \ (μe − W⁻¹ds ∘ Wdz)), where ∘ is the cone's product and \ its inverse.
// That is how z must move to reach the central path at μ, given the predicted steps ds and dz.
func (w *scaling) correction(dst, ds, dz []float64, mu float64) {
	a, b := dst, w.scratch
	w.over(a, ds)
	w.times(b, dz)
	head := mu - floats.Dot(a, b)
	floats.Scale(-b[0], a[1:])
	floats.AddScaled(a[1:], -a[0], b[1:])

	dst[0] = (w.lambda[0]*head - floats.Dot(w.lambda[1:], dst[1:])) / (w.lambdaDepth * w.lambdaDepth)
	floats.AddScaled(dst[1:], -dst[0], w.lambda[1:])
	floats.Scale(1/w.lambda[0], dst[1:])
	w.over(dst, dst)
}
