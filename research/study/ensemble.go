package study

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
)

const (
	// tolerance is how near an ensemble's RankIC must usually come to that of all the seeds.
	tolerance = 0.001
	// fewestSeeds is the least from which the size of an ensemble is judged.
	fewestSeeds   = 5
	ensembleDraws = 40
)

// Ensemble says how many seeds to average.
type Ensemble struct {
	RankIC float64 `json:"rank_ic"` // of all the seeds averaged
	// Needed is the least size from which on every Gap is within the tolerance, or 0 if the study's seeds are too few to find one.
	Needed int    `json:"seeds_needed"`
	Sizes  []Size `json:"sizes"`
}

// Size is the RankIC of ensembles of so many seeds.
type Size struct {
	Seeds     int     `json:"seeds"`
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Gap       float64 `json:"gap"` // root mean square, from the RankIC of all the seeds
}

// ensemble draws seeds with replacement. Without it, large ensembles would share most members, and agree for that reason alone.
func (t *test) ensemble(ctx context.Context, seeds []scores) (Ensemble, error) {
	e := Ensemble{RankIC: t.rankICOfMean(seeds)}
	for _, size := range []int{1, 2, 3, 5, 8, 12, 20, 30, 50, 100} {
		if size > len(seeds) || len(seeds) < fewestSeeds || ctx.Err() != nil {
			break
		}
		ics := make([]float64, ensembleDraws)
		parallel.Do(len(ics), func(draw int) {
			random, members := randomFor("ensemble", size, draw), make([]scores, size)
			for i := range members {
				members[i] = seeds[random.IntN(len(seeds))]
			}
			ics[draw] = t.rankICOfMean(members)
		})
		mean, deviation := crosssection.MeanDeviation(ics)
		gap := math.Hypot(mean-e.RankIC, deviation)
		if e.Sizes = append(e.Sizes, Size{size, mean, deviation, gap}); gap > tolerance {
			e.Needed = 0
		} else if e.Needed == 0 {
			e.Needed = size
		}
	}
	return e, ctx.Err()
}

// rankICOfMean averages raw scores, as the engine does.
func (t *test) rankICOfMean(members []scores) float64 {
	ics := make([]float64, len(t.outcomes))
	for i, outcome := range t.outcomes {
		sum := make([]float64, len(outcome.Rows))
		for _, member := range members {
			floats.Add(sum, member[i])
		}
		ics[i] = outcome.RankIC(sum)
	}
	return crosssection.Mean(ics)
}
