package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"

	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
)

var (
	//go:embed requirements.txt
	requirements []byte
	//go:embed with_cvxpy.py
	script string
)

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
	python, err := pyenv.Environment{Name: "bench-optimiser", Requirements: requirements}.Install(ctx, os.Stderr)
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
	command := exec.CommandContext(ctx, python, "-c", script)
	command.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "RAYON_NUM_THREADS=1")
	command.Stdin, command.Stderr = &lines, os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("with_cvxpy.py: %w", err)
	}
	var verdicts []verdict
	err = json.Unmarshal(output, &verdicts)
	return verdicts, err
}
