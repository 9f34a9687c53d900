package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/inference"
)

// scorer is one way to score rows of windows.
type scorer func(rows []float32) ([]float32, error)

func engineScorer(model *inference.Model) scorer {
	return func(rows []float32) ([]float32, error) {
		prediction, err := model.Predict(map[string][]float32{window.Name: rows}, len(rows)/window.Width())
		if err != nil {
			return nil, err
		}
		return prediction.Scores[0], nil
	}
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
			// ONNX Runtime's own threads spin for a while after a run, which would slow whoever is next.
			time.Sleep(50 * time.Millisecond)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			started := time.Now()
			scores, err := score(rows)
			if err != nil {
				return nil, err
			}
			seconds[i], timings[i].scores = append(seconds[i], time.Since(started).Seconds()), scores
		}
	}
	for i := range timings {
		timings[i].milliseconds = 1000 * median(seconds[i][warmUp:])
	}
	return timings, nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func randomRows(stocks int) []float32 {
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([]float32, window.Len(stocks))
	for i := range rows {
		rows[i] = float32(random.NormFloat64())
	}
	return rows
}

// checkAgreement returns the largest difference, and an error if that is NaN or over the limit.
func checkAgreement[T float32 | float64](engine []float32, peer []T) (float64, error) {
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
