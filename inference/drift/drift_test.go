package drift

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
)

const stocks, columns = 1000, 20

var input = bundle.Input{Shape: []int{columns}}

// day sketches columns that share a factor, each put through a step.
func day(random *rand.Rand, shared float64, step func(column int, values []float64)) Sketch {
	factor, values := make([]float64, stocks), make([]float32, stocks*columns)
	for s := range factor {
		factor[s] = random.NormFloat64()
	}
	for c := range columns {
		column := make([]float64, stocks)
		for s := range column {
			column[s] = shared*factor[s] + random.NormFloat64()
		}
		step(c, column)
		for s, value := range column {
			values[s*columns+c] = float32(value)
		}
	}
	return OfInput(input, values)
}

func TestDriftShowsThroughRanksAndZScores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ranked := func(_ int, x []float64) { crosssection.GaussianRank(x) }
	var days []Sketch
	for range 12 {
		days = append(days, day(random, 0.5, ranked))
	}
	usual := UsualOf(days)
	if distance, ok := day(random, 0.5, ranked).From(usual); !ok || distance < 0.5 || distance > 2 {
		t.Errorf("an ordinary day is %v away", distance)
	}
	for name, changed := range map[string]Sketch{
		"ranks that move together more": day(random, 1, ranked),
		"z-scores with a long tail": day(random, 0.5, func(_ int, x []float64) {
			for s := range x {
				x[s] = math.Exp(x[s])
			}
			crosssection.ZScore(x)
		}),
		"one absent column": day(random, 0.5, func(c int, x []float64) {
			if ranked(c, x); c == 5 {
				clear(x)
			}
		}),
	} {
		if distance, _ := changed.From(usual); distance < 3 {
			t.Errorf("%s: only %v away", name, distance)
		}
	}
}

func TestAProfileOfAnotherShapeIsNoReference(t *testing.T) {
	scores := OfScores([][]float32{{1, 2, 3, 4}})
	twoSeeds := UsualOf([]Sketch{OfScores([][]float32{{1, 2, 3, 4}, {2, 1, 4, 3}})})
	zero := bundle.Range{Mean: []float32{0}, Deviation: []float32{0}}
	for _, usual := range []bundle.Usual{nil, twoSeeds, {median: zero, width: zero}} {
		if distance, ok := scores.From(usual); ok {
			t.Errorf("%v gives %v", usual, distance)
		}
	}
}
