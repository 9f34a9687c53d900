package crosssection

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// samples yields seeded cross-sections with NaNs, ties, outliers and sorted runs.
func samples(yield func([]float64) bool) {
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 300 {
		x := make([]float64, random.IntN(200))
		for i := range x {
			x[i] = random.NormFloat64() / random.Float64()
			if round%3 == 0 {
				x[i] = math.Round(x[i] / float64(1+round%7))
			}
			if random.IntN(10) == 0 {
				x[i] = math.NaN()
			}
		}
		if round%5 == 0 {
			slices.Sort(x)
		}
		if !yield(x) {
			return
		}
	}
}

func present(x []float64) []float64 { return slices.DeleteFunc(slices.Clone(x), math.IsNaN) }

func naiveMedian(x []float64) float64 {
	sorted := slices.Sorted(slices.Values(x))
	return (sorted[(len(x)-1)/2] + sorted[len(x)/2]) / 2
}

func naiveRanks(x []float64) []float64 {
	ranks := make([]float64, len(x))
	for i, value := range x {
		ranks[i] = 0.5 + 0*value
		for _, other := range x {
			if other < value {
				ranks[i]++
			} else if other == value {
				ranks[i] += 0.5
			}
		}
	}
	return ranks
}

func requireClose(t *testing.T, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-9 }) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func TestClipMADAgreesWithSorting(t *testing.T) {
	for x := range samples {
		want := slices.Clone(x)
		if values := present(x); len(values) > 0 {
			centre := naiveMedian(values)
			for i := range values {
				values[i] = math.Abs(values[i] - centre)
			}
			for i := 0; i < len(want) && naiveMedian(values) > 0; i++ {
				want[i] = math.Max(centre-3*naiveMedian(values), math.Min(centre+3*naiveMedian(values), want[i]))
			}
		}
		ClipMAD(x, 3)
		requireClose(t, x, want)
	}
}

func TestZScoreAgreesWithGonum(t *testing.T) {
	for x := range samples {
		mean, deviation := stat.MeanStdDev(present(x), nil)
		want := slices.Clone(x)
		for i := range want {
			if want[i] *= 0; deviation > 0 {
				want[i] = (x[i] - mean) / deviation
			}
		}
		ZScore(x)
		requireClose(t, x, want)
	}
}

func TestAFlatColumnBecomesZerosNotNoise(t *testing.T) {
	x := slices.Repeat([]float64{0.1}, 1001)
	if ZScore(x) || slices.Max(x) != 0 || slices.Min(x) != 0 {
		t.Errorf("got %v…", x[:3])
	}
}

func TestRanksAverageTies(t *testing.T) {
	for x := range samples {
		want, gaussian := naiveRanks(x), slices.Clone(x)
		count := Rank(x)
		requireClose(t, x, want)
		for i, rank := range want {
			if !math.IsNaN(rank) {
				want[i] = distuv.UnitNormal.Quantile((rank - 0.5) / float64(count))
			}
		}
		GaussianRank(gaussian)
		requireClose(t, gaussian, want)
	}
}

func TestPlacesPutTheBestFirstAndTiesInOrder(t *testing.T) {
	if got := Places([]float64{1, 3, 1, 2}); !slices.Equal(got, []int32{3, 1, 4, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestSpearmanRanksOnlyCompletePairs(t *testing.T) {
	for x := range samples {
		y := slices.Clone(x)
		slices.Reverse(y)
		var a, b []float64
		for i := range x {
			if !math.IsNaN(x[i] + y[i]) {
				a, b = append(a, x[i]), append(b, y[i])
			}
		}
		want := math.NaN()
		if len(a) >= 3 {
			want = stat.Correlation(naiveRanks(a), naiveRanks(b), nil)
		}
		requireClose(t, []float64{Spearman(x, y)}, []float64{want})
	}
}

func TestNeutraliseIsTheLeastSquaresResidual(t *testing.T) {
	const stocks, industries = 80, 4
	random := rand.New(rand.NewPCG(3, 3))
	x, size, beta, groups := make([]float64, stocks), make([]float64, stocks), make([]float64, stocks), make([]int, stocks)
	design := mat.NewDense(stocks, industries+2, nil)
	for s := range x {
		x[s], size[s], beta[s], groups[s] = random.NormFloat64(), 20+random.NormFloat64(), random.Float64(), s%industries
		design.Set(s, groups[s], 1)
		design.Set(s, industries, size[s])
		design.Set(s, industries+1, beta[s])
	}
	var slopes, want mat.VecDense
	if err := slopes.SolveVec(design, mat.NewVecDense(stocks, x)); err != nil {
		t.Fatal(err)
	}
	want.MulVec(design, &slopes)
	want.SubVec(mat.NewVecDense(stocks, x), &want)
	Neutralise(x, groups, size, beta, size) // a repeated exposure adds nothing
	requireClose(t, x, want.RawVector().Data)
}

// wideSamples yields long cross-sections that mislead a sample, or whose values differ only in their last bits.
func wideSamples(yield func([]float64) bool) {
	random := rand.New(rand.NewPCG(8, 8))
	extremes := []float64{0, math.Copysign(0, -1), 5e-324, -5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for round := range 60 {
		x := make([]float64, 500+random.IntN(1000))
		for i := range x {
			switch x[i] = random.NormFloat64(); {
			case round%2 == 0 && random.IntN(50) == 0:
				x[i] = extremes[random.IntN(len(extremes))]
			case round%3 == 0:
				x[i] = 1 + x[i]*1e-14
			case round%3 == 1 && i%23 == 0:
				x[i] += 100
			}
		}
		if !yield(x) {
			return
		}
	}
}

func TestMediansAndRanksAreExactWhateverTheValues(t *testing.T) {
	for x := range wideSamples {
		sorted := slices.Sorted(slices.Values(present(x)))
		if got, want := Median(x), naiveMedian(sorted); got != want {
			t.Fatalf("the median is %v, not %v", got, want)
		}
		want := slices.Clone(x)
		for i, value := range x {
			if !math.IsNaN(value) {
				want[i] = float64(sort.SearchFloat64s(sorted, value)+1+sort.Search(len(sorted), func(j int) bool { return sorted[j] > value })) / 2
			}
		}
		Rank(x)
		requireClose(t, x, want)
	}
}
