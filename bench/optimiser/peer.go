package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
)

//go:embed requirements.txt
var requirements []byte

// question is a problem and our answer to it. The peer applies the relaxations to the limits.
type question struct {
	*optimise.Problem
	Covariance [][]float64
	Limits     optimise.Limits
	Answer     optimise.Solution
}

// verdict is the peer's own answer, and what it makes of ours.
type verdict struct {
	// Seconds is the processor time of building and solving, and SolverSeconds the part that Clarabel took.
	Seconds, SolverSeconds          float64
	Objective, OurObjective, Breach float64
	Status                          string
	// Unrelaxed is Clarabel's status on the limits as given, where ours gave way.
	Unrelaxed string
}

func ask(ctx context.Context, questions []question) ([]verdict, error) {
	python, err := harness.InstallPython(ctx, "optimiser", requirements)
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	for _, q := range questions {
		for row := range q.Problem.Covariance.SymmetricDim() {
			q.Covariance = append(q.Covariance, mat.Row(nil, row, q.Problem.Covariance))
		}
		if q.Limits = q.Problem.Limits; math.IsInf(q.Limits.Turnover, 1) {
			q.Limits.Turnover = -1 // JSON has no infinity
		}
		if err := json.NewEncoder(&lines).Encode(q); err != nil {
			return nil, err
		}
	}
	python.Stdin, python.Env = &lines, []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "RAYON_NUM_THREADS=1"}
	var verdicts []verdict
	err = python.Ask(ctx, &verdicts, "bench/optimiser/with_cvxpy.py")
	return verdicts, err
}
