package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
)

const agreement = 1e-5

// scorer is one way to score rows of windows. It times itself, so that a peer is not charged for passing files.
type scorer func(rows []float32) (scores []float32, seconds float64, err error)

func timed(score func(rows []float32) ([]float32, error)) scorer {
	return func(rows []float32) ([]float32, float64, error) {
		started := time.Now()
		scores, err := score(rows)
		return scores, time.Since(started).Seconds(), err
	}
}

func engineScorer(model *inference.Model) scorer {
	return timed(func(rows []float32) ([]float32, error) {
		prediction, err := model.Predict(map[string][]float32{window.Name: rows}, len(rows)/window.Width())
		if err != nil {
			return nil, err
		}
		return prediction.Scores[0], nil
	})
}

type timing struct {
	scores       []float32
	milliseconds float64
}

// race runs the scorers in turn, round after round, so that a change in the machine's load falls on all alike.
// Two rounds go untimed: ONNX Runtime plans its memory in the first and allocates it in the second.
func race(ctx context.Context, rounds int, rows []float32, scorers ...scorer) ([]timing, error) {
	const warmUp = 2
	timings := make([]timing, len(scorers))
	seconds := make([][]float64, len(scorers))
	for range warmUp + rounds {
		for i, score := range scorers {
			// A peer's threads may spin for a while after a run, which would slow whoever is next.
			time.Sleep(20 * time.Millisecond)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			scores, taken, err := score(rows)
			if err != nil {
				return nil, err
			}
			seconds[i], timings[i].scores = append(seconds[i], taken), scores
		}
	}
	for i := range timings {
		timings[i].milliseconds = 1000 * crosssection.Median(seconds[i][warmUp:])
	}
	return timings, nil
}

func fastest(timings []timing) (index int) {
	for i := range timings {
		if timings[i].milliseconds < timings[index].milliseconds {
			index = i
		}
	}
	return index
}

func randomValues(count int) []float32 {
	return inferencetest.Normal(rand.New(rand.NewPCG(1, 1)), count, 1)
}

func randomRows(stocks int) []float32 { return randomValues(window.Len(stocks)) }

// checkAgreement returns the largest difference, and an error if that is NaN or over the limit.
func checkAgreement(engine, peer []float32) (float64, error) {
	if len(engine) != len(peer) || len(peer) == 0 {
		return 0, fmt.Errorf("the engine gave %d scores and its peer %d", len(engine), len(peer))
	}
	gap := 0.0
	for i, score := range engine {
		gap = max(gap, math.Abs(float64(score)-float64(peer[i])))
	}
	if math.IsNaN(gap) || gap > agreement {
		return gap, fmt.Errorf("the engine differs from its peer by %.2g (limit %g)", gap, agreement)
	}
	return gap, nil
}
