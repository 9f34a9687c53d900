package run_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const stocks = 80

// voted makes a run as the engine does, and also returns the vote before and after neutralising.
func voted(seed uint64, neutral bool) (r *run.Run, vote, residual []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	r = &run.Run{ModelScores: map[string][]float64{}, Spread: make([]float64, stocks)}
	size, industries := make([]float64, stocks), make([]int, stocks)
	for s := range stocks {
		r.Symbols = append(r.Symbols, must.Get(market.ParseSymbol(fmt.Sprintf("%d.SH", 600000+s))))
		size[s], industries[s] = 20+random.NormFloat64(), s%7
	}
	weights := []float64{0.7, 0.3, 0}
	var columns [][]float64
	for m, name := range []string{"a", "b", "idle"} {
		column := make([]float64, stocks)
		for s := range column {
			column[s] = size[s] + random.NormFloat64()
		}
		crosssection.ZScore(column)
		r.Models, r.ModelScores[name] = append(r.Models, run.Model{Name: name, Weight: weights[m]}), column
		columns = append(columns, column)
	}
	vote = aggregate.WeightedSum(columns, weights)
	if residual = slices.Clone(vote); neutral {
		crosssection.Neutralise(residual, industries, size)
	}
	r.Scores = slices.Clone(residual)
	crosssection.ZScore(r.Scores)
	r.Ranks = crosssection.Places(r.Scores)
	return r, vote, residual
}

func TestPartsAddUpAndNeutralisingIsWhatTheRegressionTookOut(t *testing.T) {
	for seed := range uint64(10) {
		neutral := seed%2 == 1
		r, vote, residual := voted(seed, neutral)
		_, deviation := crosssection.MeanDeviation(residual)
		for s, symbol := range r.Symbols {
			b, _ := r.Explain(symbol)
			sum := b.Neutralising + b.Parts[0].Part + b.Parts[1].Part
			if math.Abs(sum-r.Scores[s]) > 1e-12 || b.Parts[2].Part != 0 || math.Abs(b.Scale-deviation) > 1e-12 {
				t.Fatalf("seed %d: %+v, for a score of %v and a deviation of %v", seed, b, r.Scores[s], deviation)
			}
			if want := (residual[s] - vote[s]) / deviation; math.Abs(b.Neutralising-want) > 1e-12 || !neutral && b.Neutralising != 0 {
				t.Fatalf("seed %d: neutralising %s is %v, want %v", seed, symbol, b.Neutralising, want)
			}
		}
	}
}

func TestAnUnscoredStockHasNoBreakdown(t *testing.T) {
	r, _, _ := voted(1, false)
	if b, scored := r.Explain(must.Get(market.ParseSymbol("000001.SZ"))); scored {
		t.Errorf("got %+v", b)
	}
}
